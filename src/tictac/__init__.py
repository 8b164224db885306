"""A lab for learning a board game. `tictac.api` is the public interface; docs/development.md maps the rest."""
