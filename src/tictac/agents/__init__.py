"""How playing is learned and measured: the learners, their tables, the `Player` interface and exact rating.

A new learning algorithm belongs here. Finding a finished player by name or path belongs in `tictac.players`.
"""
