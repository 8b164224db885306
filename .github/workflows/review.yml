# Writes the report of `make review` into the summary of each pull request's checks. It trains nothing.
# This workflow has not yet run on GitHub.
name: Review

on: pull_request

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install --constraint constraints.txt dvc packaging pandas pydantic ruamel.yaml scipy
      # What is checked out is the merge of the pull request. Its first parent is the base as that merge saw it.
      - run: python -m workflow.review HEAD^1 >> "$GITHUB_STEP_SUMMARY"
