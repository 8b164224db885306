"""The `tictac` command and the web page. Nothing else imports this package."""
