"""What the stages' scripts share."""
