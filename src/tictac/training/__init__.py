"""Helpers that a training loop calls: checkpoints, devices, optimisers, schedules and files of weights."""
