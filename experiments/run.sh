# Runs the experiment of that name from this folder, as `make experiment NAME=...` does.
exec python -m workflow.experiment "$1"
