# A whole params.yaml as released, with small values and no downloads. It must keep working unchanged.
seed: 0
device: cpu
score_test: false
board: {rows: 3, cols: 3, in_a_row: 3}
positions: {subset: all}
label: {method: heuristic, turn_bonus: 5, one_mark: 5, two_marks: 10, margin: 5}
heatmap:
  tiles: [0, 0.01, 0.14, 0.35, 0.35, 0.14, 0.01, 0]
  lines: [0, 0.1, 0.4, 0.4, 0.1, 0]
render: {images_per_position: 3, fresh_per_position: 1, max_positions: 60, glyphs: assets/glyphs, held_out_glyphs: 0,
  noise: 0, blur: 0}
split: {by: image, validation: 0.1, test: 0.1}
cnn: {architecture: paper_cnn, weights: null, head_epochs: 0, head_learning_rate: 0.001, epochs: 1, learning_rate: 0.0015,
  schedule: one_cycle, weight_decay: 0.05, batch: 64, clip: 1, patience: null, best_by: accuracy, augment: true, cell_loss: 3,
  precision: mixed}
resnet: {architecture: resnet50, weights: null, head_epochs: 1, head_learning_rate: 0.001, epochs: 1, learning_rate: 0.002,
  schedule: one_cycle, weight_decay: 0.05, batch: 128, clip: 1, patience: null, best_by: accuracy, augment: true, cell_loss: 3,
  precision: mixed}
effnet: {architecture: efficientnet_v2_s, weights: null, head_epochs: 1, head_learning_rate: 0.001, epochs: 1, learning_rate: 0.003,
  schedule: one_cycle, weight_decay: 0.05, batch: 128, clip: 1, patience: null, best_by: accuracy, augment: true, cell_loss: 3,
  precision: mixed}
thinker: {architecture: thinker, width: 32, epochs: 1, learning_rate: 0.01, schedule: one_cycle, weight_decay: 0.01,
  batch: 64, clip: 1, patience: null, best_by: accuracy, augment: true, cell_loss: 3, precision: full}
unseen: {folds: 2, validation: 0.2, architecture: thinker, width: 32, epochs: 1, learning_rate: 0.01, schedule: one_cycle,
  weight_decay: 0.01, batch: 64, clip: 1, patience: null, best_by: accuracy, augment: true, cell_loss: 3, precision: full}
player: {architecture: thinker, width: 64, epochs: 1, learning_rate: 0.01, schedule: one_cycle, weight_decay: 0,
  batch: 64, clip: 1, patience: null, best_by: accuracy, augment: false, cell_loss: 3, precision: full}
qlearn: {episodes: 2000, learning_rate: 0.2, discount: 0.9, epsilon: 1, epsilon_decay: 0.999, epsilon_min: 0.01, win_reward: 1,
  draw_reward: 0.1, loss_reward: -1, start_from: assets/empty_q_table.csv}
td:
  games: 10000
  block: 500
  seeds: 2
  alphas:
  - 0.02
  - 0.4
  - [0.07, 0.01]
  settings:
    sound: {starts: coin, epsilon_decay: 0, epsilon_min: 0.01, initial_value: 0.5, draw_value: 0, updates: every_ply,
      carry_over: false}
    closest: {starts: agent, epsilon_decay: 0.999, epsilon_min: 0.2, initial_value: 0, draw_value: 1, updates: own_moves,
      carry_over: true}
td_agent:
  alpha: 0.02
  games: [100, 1000]
selfplay: {games: 1000, discount: 0.99, symmetry: true, seeds: 1, measure_up_to: 1000}
