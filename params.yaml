seed: 0
device: auto                      # auto | cpu | cuda | mps
threads: 2                        # how many a stage computes with. Like a seed, another number gives other weights

# At most 144 cells. Beyond 16 no table of all positions fits: they are then sampled and solved one by one, and the
# stages that need a table do not apply.
board: {rows: 3, cols: 3, in_a_row: 3}
positions:
  subset: all                     # which positions are drawn: all | finished | open
  sampled: 5478                   # beyond 16 cells: how many are taken from plausible games
  proof_nodes: 50000              # the search's budget for each of those; any that it leaves unknown is left out
  move_nodes: 500                 # its budget for the results of all moves of one, which a loss of your own may use

label:
  method: heuristic               # heuristic | minimax | a file such as own/labels.py, with a function label(board)
  turn_bonus: 5                   # points for the side to move; the authors' code has 0
  one_mark: 5                     # points for a line with one mark of a side and none of the other
  two_marks: 10
  margin: 5                       # a lead up to this is a tie

# The heatmap is the distribution of the random shift that each mark (`tiles`) and each grid line gets. Entry i is the
# weight of a shift of i - len // 2 pixels. The weights need not sum to 1, and the widest shift is 4.
heatmap:
  tiles: [0, 0.01, 0.14, 0.35, 0.35, 0.14, 0.01, 0]
  lines: [0, 0.1, 0.4, 0.4, 0.1, 0]

render:
  images_per_position: 3
  fresh_per_position: 3           # further images, never trained on, for evaluate_unseen and the error analysis
  max_positions: 5478             # a larger table is sampled, evenly over the number of marks
  glyphs: assets/glyphs           # holds the folders x, o, horizontal and vertical
  held_out_glyphs: 0              # X's and O's kept for the last image of each position; see split.by
  noise: 0                        # standard deviation, as a share of the grey range
  blur: 0                         # standard deviation in pixels
  ink: 1                          # how dark the marks and lines are: 1 is black
  mark_corners: null              # the pixel at which an unshifted mark starts, per row and column; null is 2, 12, 22

split:
  by: image                       # image | position | symmetry | glyph (tests on the held-out glyphs)
  validation: 0.1
  test: 0.1
  stratify: true                  # each part gets the same shares of the labels; false splits at random
  train_positions: null           # how many positions the training images may show, or null for all; smaller sets nest
  train_images: null              # how many of those images are used, likewise

test_images:                      # how the test positions are drawn; null is as in training. These retrain nothing
  tiles: null                     # as under heatmap
  lines: null
  noise: null                     # as under render
  blur: null
  glyphs: null
  folder: null                    # instead, your own pictures or photos, with a labels.csv of file and board

cnn:
  architecture: paper_cnn         # here and in resnet and effnet also: vit_small | vit_b_32 | timm/NAME
  weights: null                   # a Hugging Face repository, a torchvision weights name, a file, or null
  head_epochs: 0                  # the head alone trains first, if there are weights
  head_learning_rate: 0.001
  head_patience: null             # patience while the head trains alone; null means the same as below
  epochs: 18                      # the most; decay_at, patience and stop_at can end the training sooner
  steps_per_epoch: null           # null is one pass over the training images
  learning_rate: 0.002
  schedule: wsd                   # wsd (warm-up, stable, decay) | one_cycle | constant
  decay_epochs: 9                 # the last epochs of wsd, in which the rate falls to 0
  decay_at: 0.8                   # the validation accuracy at which those start early, or null
  muon_rate: 0.007                # Muon's step for the smaller hidden layers, as a share of their size; null is AdamW alone
  weight_decay: 1                 # AdamW's; at 0 it is Adam
  muon_decay: 5                   # the layers that Muon takes decay so many times as fast
  adam_beta2: 0.99                # how slowly Adam forgets the size of past gradients
  batch: 128
  clip: 1                         # the largest gradient norm, or null
  patience: null                  # stop early when stop_rule holds for this many epochs, or null
  stop_rule: no_new_best          # of the validation loss: no_new_best | never_falling (the paper's)
  stop_at: null                   # a validation accuracy at which to stop, or null
  best_by: accuracy               # which epoch is kept: accuracy | loss, on the validation images, | last
  softmax_twice: false            # true gives the loss probabilities instead of logits, as the authors' code does
  # Further habits of the authors' code, any of: paper_is_one (the input is 1 for paper and 0 for ink), uniform_start
  # (Kaiming uniform, in paper_cnn), stochastic_depth (0.2, in timm's backbones) and validate_in_training_mode.
  quirks: []
  augment: true                   # turn and mirror the images at random
  cell_loss: 3                    # weight of the auxiliary loss, on what each cell holds
  focus: 0.6                      # hard-example sampling: the share of images drawn by their position's error
  dropout: 0.2                    # null leaves the architecture's own rates
  batch_norm: true                # in paper_cnn, during the training only
  skip_blocks: 0                  # in the residual networks, the chance that a block sits a training step out
  freeze_after: 3                 # the epochs after which the architecture's early layers stop learning, or null
  soft_start: true                # adjust the starting weights, in a way that each architecture's file explains
  precision: mixed                # mixed (where the processor has it) | full
  # A second phase for that share of the epochs, with the early layers frozen, a schedule of its own and the cell loss
  # scaled, such as {share: 0.8, learning_rate: 0.001, cell_loss_factor: 0.3, focus: 0.6, dropout: true}.
  late: null

resnet:
  architecture: resnet50
  weights: timm/resnet50.a1_in1k
  head_epochs: 0
  head_learning_rate: 0.001
  head_patience: null
  epochs: 10
  steps_per_epoch: null
  learning_rate: 0.003
  schedule: wsd
  decay_epochs: 3
  decay_at: 0.8
  muon_rate: 0.02
  weight_decay: 0.3
  muon_decay: 4
  adam_beta2: 0.99
  batch: 96
  clip: 1
  patience: null
  stop_rule: no_new_best
  stop_at: null
  best_by: accuracy
  softmax_twice: false
  quirks: []
  augment: true
  cell_loss: 3
  focus: 0.6
  dropout: null
  batch_norm: false
  skip_blocks: 0.9
  freeze_after: null
  soft_start: true
  precision: mixed
  late: null

effnet:
  architecture: timm/tf_efficientnetv2_s   # or torchvision's layers: efficientnet_v2_s | efficientnet_v2_m
  weights: timm/tf_efficientnetv2_s.in21k_ft_in1k
  head_epochs: 0
  head_learning_rate: 0.001
  head_patience: null
  epochs: 10
  steps_per_epoch: null
  learning_rate: 0.003
  schedule: wsd
  decay_epochs: 3
  decay_at: 0.88
  muon_rate: 0.02
  weight_decay: 0.1
  muon_decay: 1
  adam_beta2: 0.99
  batch: 96
  clip: 1
  patience: null
  stop_rule: no_new_best
  stop_at: null
  best_by: accuracy
  softmax_twice: false
  quirks: []
  augment: true
  cell_loss: 3
  focus: 0.6
  dropout: null
  batch_norm: false
  skip_blocks: 0.9
  freeze_after: null
  soft_start: true
  precision: mixed
  late: null

thinker:                          # our own small network, which reads the cells and then reasons over the lines
  architecture: thinker
  width: 32
  epochs: 10
  learning_rate: 0.01
  schedule: one_cycle
  decay_epochs: 2
  decay_at: null
  weight_decay: 0.01
  batch: 64
  clip: 1
  patience: null
  stop_rule: no_new_best
  stop_at: null
  best_by: accuracy
  softmax_twice: false
  augment: true
  cell_loss: 3
  precision: full
  adam_beta2: 0.999
  soft_start: false
  muon_rate: null
  muon_decay: 1
  focus: 0
  freeze_after: null
  skip_blocks: 0
  batch_norm: false
  dropout: null
  late: null

# Your own networks, such as {mine: {file: own/mine.py, epochs: 5}}. Any key of `cnn` may follow, and `args`.
# In the place of a file, {architecture: timm/NAME} takes one of timm's backbones. Keep the braces if there are none.
own: {}

unseen:                           # the networks of evaluate_unseen, and their plain baseline
  folds: 5
  validation: 0.05                # the share of each fold's other classes that picks the checkpoint
  share_reader: true              # beside a thinker with a cell_loss, the baseline uses its reader instead of training one
  architecture: thinker           # or any other network's, or a file such as own/mine.py
  weights: null
  width: 32
  epochs: 10
  learning_rate: 0.01
  schedule: wsd
  decay_epochs: 3
  decay_at: 0.97
  weight_decay: 0.01
  batch: 64
  clip: 1
  patience: null
  stop_rule: no_new_best
  stop_at: null
  best_by: accuracy
  softmax_twice: false
  augment: true
  cell_loss: 3
  precision: full
  adam_beta2: 0.999
  soft_start: false
  muon_rate: null
  muon_decay: 1
  focus: 0
  freeze_after: null
  skip_blocks: 0
  batch_norm: false
  dropout: null
  late: null

player:                           # the thinker behind the `vision` player
  architecture: thinker
  width: 64
  epochs: 20
  learning_rate: 0.01
  schedule: one_cycle
  decay_epochs: 2
  decay_at: null
  weight_decay: 0
  batch: 64
  clip: 1
  patience: null
  stop_rule: no_new_best
  stop_at: 1                      # it only has to know its pictures
  best_by: accuracy
  softmax_twice: false
  augment: false
  cell_loss: 3
  precision: full
  adam_beta2: 0.999
  soft_start: false
  muon_rate: null
  muon_decay: 1
  focus: 0
  freeze_after: null
  skip_blocks: 0
  batch_norm: false
  dropout: null
  late: null

qlearn:
  episodes: 10000000
  learning_rate: 0.2
  discount: 0.9
  epsilon: 1
  epsilon_decay: 0.999            # per episode
  epsilon_min: 0.01
  win_reward: 1
  draw_reward: 0.1
  loss_reward: -1
  opponent: random                # random | latest (its own table) | pool (one of up to 20 earlier ones)
  start_from: null                # a Q-table to go on from, or null for a fresh start

td:
  games: 10000
  block: 500                      # wins are counted per this many games
  seeds: 30
  alphas: [0.02, 0.4, [0.07, 0.01]]      # each a constant, or a start and an end
  settings:                       # two readings of what the page leaves unsaid
    sound:
      starts: coin                # coin | agent
      epsilon_decay: 0            # in game n, epsilon is this to the power n ...
      epsilon_min: 0.01           # ... but never below this
      initial_value: 0.5
      draw_value: 0
      updates: every_ply          # every_ply | own_moves (which learns nothing from a loss)
      carry_over: false           # whether a game's last position is updated toward the next game's first
    closest:
      starts: agent
      epsilon_decay: 0.999
      epsilon_min: 0.2
      initial_value: 0
      draw_value: 1
      updates: own_moves
      carry_over: true

td_agent:                         # the `td` player, with the sound setting
  alpha: 0.02
  games: [10000, 40000, 400000]   # it is rated after each

selfplay:
  games: 5000
  discount: 0.99                  # below 1, so that a quicker win is preferred
  symmetry: true
  seeds: 10
  measure_up_to: 20000            # games after which a learner must still be at its limit

dqn:                              # deep Q-learning; each cycle plays some games, and then makes some updates
  epochs: 12                      # it is rated, and can resume, after each
  cycles: 8                       # per epoch
  games: 64                       # per cycle
  updates: 16                     # per cycle
  batch: 64                       # transitions per update
  replay: 20000                   # the transitions that the replay buffer holds
  learning_rate: 0.004            # the peak; it falls to 0 by the end
  discount: 0.9                   # per move of either side
  width: 32
  rounds: 4                       # message-passing layers

alphazero:                        # self-play with a tree search; each cycle makes a move in every game, then updates
  boards: [6x6x4]                 # such as 9x9x5, qubic or {cells: 3, lines: [[0, 1]]}; the first is examined
  epochs: 5                       # it is examined, and can resume, after each
  cycles: 160                     # per epoch
  games: 48                       # at a time, on each board
  simulations: 32                 # for each move
  updates: 1                      # per cycle
  batch: 96                       # positions of each board per update
  replay: 30000                   # the positions of each board that the replay buffer holds
  learning_rate: 0.01             # the peak; it falls to 0 by the end
  discount: 0.92                  # per move of either side, so that it prefers a quick win
  large_above: 400                # cells; on a larger board the search backs up a mean, and not the best value
  large_discount: 0.92            # the discount on such a board, whose games are longer
  width: 32                       # on a CPU, the search is several times slower at any other
  layers: 8                       # of message passing
  opponent: latest                # latest (itself) | pool (the network of an earlier epoch) | random

generalist:                       # one network that learns from many line games, never from tic-tac-toe
  kinds:                          # each game is of one of these, picked at random; length is that of its lines
  - {cells: 9, length: 3, fewest_lines: 6, most_lines: 10}
  games: 2000
  validation_games: 100           # further games, which pick the checkpoint
  least_distance: 1               # the fewest lines by which a game differs from tic-tac-toe, however it is numbered
  positions: 200                  # solved positions per game, spread over the number of marks
  epochs: 10
  steps: 550                      # per epoch
  batch: 128
  learning_rate: 0.006
  move_loss: 1                    # weight of the auxiliary loss, on the result of each move
  width: 48
  rounds: 6                       # message-passing layers
  reader_epochs: 5                # of the network that reads the cells for it
  larger_positions: 0             # if above 0, it also judges so many positions of 3x4 and 4x4, and plays 3x4
