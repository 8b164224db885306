"""Grading a class: finding each student's agent, and writing the grades and the feedback."""
