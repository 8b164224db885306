# The photo reader. The agents in the package follow ../params.yaml.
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
  epochs: 22
  steps: 500
  scenes: 16
  learning_rate: 0.003
  weight_decay: 0.05
  validation_steps: 50            # the confidence is fitted on twice as many scenes as these hold, and tested on as many
