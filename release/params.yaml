# The photo reader and alphazero. The other agents in the package follow ../params.yaml.
seed: 0
device: auto                      # auto | cpu | cuda | mps
workers: 1                        # processes that make scenes; more are quicker and change no result

finder:
  epochs: 15                      # each ends with a validation and a checkpoint
  steps: 500                      # per epoch
  scenes: 16                      # per step; each is shown twice
  learning_rate: 0.003
  weight_decay: 0.05
  validation_steps: 50

cell_reader:
  epochs: 32
  steps: 500
  scenes: 16
  learning_rate: 0.003
  weight_decay: 0.05
  validation_steps: 50            # the confidence is fitted on twice as many scenes as these hold, and tested on as many

alphazero_start:                  # from random weights; ../params.yaml explains these
  boards: [15x15x5, 6x6x4, 5x5x4, 3x3]
  epochs: 36
  cycles: 1000
  games: 32
  simulations: 32
  updates: 1
  batch: 64
  replay: 30000
  learning_rate: 0.004
  discount: 0.95
  large_above: 400
  large_discount: 0.95
  width: 32
  layers: 8
  opponent: latest

alphazero_gomoku:                 # goes on from there. A board that is named twice gets twice the share
  boards: [15x15x5, 15x15x5, 15x15x5, 6x6x4, 6x6x4, 5x5x4, 3x3]
  epochs: 28
  cycles: 500
  games: 32
  simulations: 32
  updates: 1
  batch: 64
  replay: 30000
  learning_rate: 0.003
  discount: 0.97
  large_above: 36
  large_discount: 0.97
  width: 32
  layers: 8
  opponent: latest

alphazero:                        # the last stage, which brings back the exact play on small boards
  boards: [15x15x5, 6x6x4, 6x6x4, 5x5x4, 5x5x4, 3x3]
  epochs: 6
  cycles: 500
  games: 32
  simulations: 32
  updates: 1
  batch: 64
  replay: 30000
  learning_rate: 0.0012
  discount: 0.92
  large_above: 36
  large_discount: 0.97
  width: 32
  layers: 8
  opponent: latest
