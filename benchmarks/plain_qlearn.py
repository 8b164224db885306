"""Q-learning in plain Python, with rules of its own: the kernel's baseline, and its check in the tests."""

from collections.abc import Callable

from tictac.learners.qlearn import QSettings

Board = tuple[int, ...]  # 0 empty, 1 the agent, 2 the opponent
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


def free_cells(board: Board) -> list[int]:
    return [cell for cell in range(9) if not board[cell]]


def place(board: Board, cell: int, mark: int) -> Board:
    return (*board[:cell], mark, *board[cell + 1 :])


def reward_if_over(board: Board, settings: QSettings) -> float | None:
    for a, b, c in LINES:
        if board[a] and board[a] == board[b] == board[c]:
            return settings.win_reward if board[a] == 1 else settings.loss_reward
    return settings.draw_reward if all(board) else None


def learn(settings: QSettings, uniforms: Callable[[], tuple[float, float]]) -> dict[Board, list[float]]:
    """`uniforms` gives two numbers in [0, 1): one for a decision, and one to pick a cell."""
    q: dict[Board, list[float]] = {}
    epsilon = settings.epsilon
    for _ in range(settings.episodes):
        board, reward = (0,) * 9, None
        coin, pick = uniforms()
        if coin >= 0.5:
            board = place(board, int(pick * 9), 2)
        while reward is None:
            values, free = q.setdefault(board, [0.0] * 9), free_cells(board)
            chance, pick = uniforms()
            action = free[int(pick * len(free))] if chance < epsilon else max(free, key=values.__getitem__)
            board = place(board, action, 1)
            reward = reward_if_over(board, settings)
            if reward is None:
                free.remove(action)
                board = place(board, free[int(uniforms()[1] * len(free))], 2)
                reward = reward_if_over(board, settings)
            target = reward
            if target is None:
                following = q.get(board, [0.0] * 9)
                target = settings.discount * max(following[cell] for cell in free_cells(board))
            values[action] += settings.learning_rate * (target - values[action])
        epsilon = max(epsilon * settings.epsilon_decay, settings.epsilon_min)
    return q
