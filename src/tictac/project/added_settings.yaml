# Every setting that a released params.yaml may lack, with the value that keeps such a file's meaning.
# New settings are added here. A value never changes afterwards, whatever becomes of the default.
threads: 2                        # how many a stage computes with
positions: {sampled: 5478, proof_nodes: 200000, move_nodes: 500}
render: {ink: 1, mark_corners: null}
split: {stratify: true, train_positions: null, train_images: null}
qlearn: {opponent: random}
thinker: &recipe
  stop_rule: no_new_best
  stop_at: null
  softmax_twice: false
  adam_beta2: 0.999
  soft_start: false
  late: null
  decay_epochs: 2
  decay_at: null
  muon_rate: null
  muon_decay: 1
  focus: 0
  freeze_after: null
  skip_blocks: 0
  batch_norm: false
  dropout: null
player: *recipe
unseen: {<<: *recipe, weights: null, share_reader: false}
cnn: &fine_tuning {<<: *recipe, head_patience: null, steps_per_epoch: null, quirks: []}
resnet: *fine_tuning
effnet: *fine_tuning

test_images:                      # how the test positions are drawn; null is as in training. These retrain nothing
  tiles: null                     # as under heatmap
  lines: null
  noise: null                     # as under render
  blur: null
  glyphs: null
  folder: null

own: {}                           # your own networks, such as {mine: {file: own/mine.py, epochs: 5}}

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
