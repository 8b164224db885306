# A stage depends on its code through its file in data/fingerprints: a hash of each module that it imports, without
# comments and docstrings, and the versions of its libraries. `make repro` prefers the stages that stand first here.
vars:
  - own: {} # merged with params.yaml's, so that a file from before that section still runs

stages:
  fingerprint:
    desc: Notes the code and libraries that each stage runs, and empties the metrics that have gone stale
    cmd: python -m stages.fingerprint
    deps: # not all of src/, which holds the outputs of release/dvc.yaml
      - constraints.txt
      - params.yaml
      - ${render.glyphs}
      - own
      - stages
      - src/tictac/__init__.py
      - src/tictac/agents
      - src/tictac/core
      - src/tictac/dataset
      - src/tictac/examiner
      - src/tictac/game
      - src/tictac/generalist
      - src/tictac/graph
      - src/tictac/learners
      - src/tictac/photo
      - src/tictac/project
      - src/tictac/report
      - src/tictac/solver
      - src/tictac/training
      - src/tictac/vision
    outs: # uncached, so that git holds the fingerprints and DVC never restores this stage instead of running it
      - data/fingerprints: {cache: false}
      - data/watched: {cache: false}

  enumerate:
    desc: Lists every position that play can reach
    cmd: python -m stages.enumerate
    params: [board]
    deps: [data/fingerprints/enumerate]
    outs: [data/positions.safetensors]
    metrics:
      - metrics/positions.json: {cache: false}

  label:
    desc: Says who is winning in each position, by the paper's heuristic and by minimax
    cmd: python -m stages.label
    params: [label, positions]
    deps: [data/fingerprints/label, data/positions.safetensors]
    outs: [data/labels.csv, data/labels.safetensors]
    metrics:
      - metrics/labels.json: {cache: false}

  render:
    desc: Draws each position as a small image, with its marks and lines shifted at random
    cmd: python -m stages.render
    params: [seed, heatmap, render]
    deps: [data/fingerprints/render, data/labels.safetensors, "${render.glyphs}"]
    outs: [data/images.safetensors, data/fresh_images.safetensors, data/drawing.safetensors]

  split:
    desc: Divides the images into training, validation and test, and measures the leakage
    cmd: python -m stages.split
    params: [seed, split]
    deps: [data/fingerprints/split, data/images.safetensors, data/drawing.safetensors]
    outs: [data/split.csv]
    metrics:
      - metrics/split.json: {cache: false}

  check:
    desc: Tries every other setting and your own networks. Every long stage waits for it
    cmd: python -m stages.check
    deps:
      - data/fingerprints
      - params.yaml
      - data/labels.safetensors
      - data/images.safetensors
      - data/fresh_images.safetensors
      - data/split.csv
      - ${qlearn.start_from}
    outs: [data/checked.txt, models/own/recipes.json, models/learners/rated.json]

  train_own:
    foreach: ${own}
    do:
      desc: Trains one of your own networks
      cmd: python -m stages.train_own
      params: [seed, device, score_test, "own.${key}"]
      deps:
        - data/fingerprints/train_own@${key}
        - data/checked.txt
        - data/images.safetensors
        - data/split.csv
      outs: ["models/own/${key}.safetensors"]
      metrics:
        - metrics/train_${key}.json: {cache: false}
      plots:
        - metrics/curves/${key}.csv: {cache: false, x: epoch, y: validation_loss, title: "${key}"}

  train_cnn:
    desc: Trains the paper's CNN
    cmd: python -m stages.train_cnn
    params: [seed, device, score_test, cnn]
    deps: [data/fingerprints/train_cnn, data/checked.txt, data/images.safetensors, data/split.csv]
    outs: [models/cnn.safetensors]
    metrics:
      - metrics/train_cnn.json: {cache: false}
    plots:
      - metrics/curves/cnn.csv: {cache: false, x: epoch, y: validation_loss, title: CNN}

  train_resnet:
    desc: Trains ResNet50
    cmd: python -m stages.train_resnet
    params: [seed, device, score_test, resnet]
    deps: [data/fingerprints/train_resnet, data/checked.txt, data/images.safetensors, data/split.csv]
    outs: [models/resnet.safetensors]
    metrics:
      - metrics/train_resnet.json: {cache: false}
    plots:
      - metrics/curves/resnet.csv: {cache: false, x: epoch, y: validation_loss, title: ResNet50}

  train_effnet:
    desc: Trains EfficientNetV2
    cmd: python -m stages.train_effnet
    params: [seed, device, score_test, effnet]
    deps: [data/fingerprints/train_effnet, data/checked.txt, data/images.safetensors, data/split.csv]
    outs: [models/effnet.safetensors]
    metrics:
      - metrics/train_effnet.json: {cache: false}
    plots:
      - metrics/curves/effnet.csv: {cache: false, x: epoch, y: validation_loss, title: EfficientNetV2}

  evaluate_unseen:
    desc: Cross-validates a network on positions that are held out with all their mirror images
    cmd: python -m stages.evaluate_unseen
    params: [seed, device, unseen]
    deps:
      - data/fingerprints/evaluate_unseen
      - data/checked.txt
      - data/labels.safetensors
      - data/images.safetensors
      - data/fresh_images.safetensors
    outs: [data/unseen_predictions.csv, data/unseen_scores.csv]
    metrics:
      - metrics/unseen.json: {cache: false}

  train_generalist:
    desc: Trains one graph network on many other line games
    cmd: python -m stages.train_generalist
    params: [seed, device, generalist]
    deps: [data/fingerprints/train_generalist, data/checked.txt]
    outs: [models/generalist.safetensors, data/generalist_games.json]
    metrics:
      - metrics/train_generalist.json: {cache: false}
    plots:
      - metrics/curves/generalist.csv: {cache: false, x: epoch, y: validation_loss, title: The generalist}

  evaluate_generalist:
    desc: Tests that network on this game, which it never saw
    cmd: python -m stages.evaluate_generalist
    params: [seed, device, generalist]
    deps:
      - data/fingerprints/evaluate_generalist
      - data/checked.txt
      - data/images.safetensors
      - data/fresh_images.safetensors
      - data/generalist_games.json
      - data/split.csv
      - models/generalist.safetensors
    outs: [data/generalist_predictions.csv]
    metrics:
      - metrics/generalist.json: {cache: false}

  train_thinker:
    desc: Trains the thinker, our own small network that is given the winning lines
    cmd: python -m stages.train_thinker
    params: [seed, device, score_test, thinker]
    deps: [data/fingerprints/train_thinker, data/checked.txt, data/images.safetensors, data/split.csv]
    outs: [models/thinker.safetensors]
    metrics:
      - metrics/train_thinker.json: {cache: false}
    plots:
      - metrics/curves/thinker.csv: {cache: false, x: epoch, y: validation_loss, title: Thinker}

  evaluate:
    desc: Builds the accuracy table, and analyses each network's mistakes
    cmd: python -m stages.evaluate
    params: [device, label, cnn, resnet, effnet, thinker]
    deps:
      - data/fingerprints/evaluate
      - assets/published/vision.json
      - data/images.safetensors
      - data/fresh_images.safetensors
      - data/split.csv
      - models/cnn.safetensors
      - models/resnet.safetensors
      - models/effnet.safetensors
      - models/thinker.safetensors
      - models/own
    outs:
      - data/predictions.csv
      - data/fresh_predictions.csv
      - data/errors_by_kind.csv
      - data/errors_by_cause.csv
      - data/occlusion.json
    metrics:
      - metrics/accuracy.json: {cache: false}
    plots:
      - metrics/accuracy.csv: {cache: false, template: bar_horizontal, x: accuracy, y: model, title: Test accuracy}
      - metrics/confusion: {cache: false, template: confusion, x: predicted, y: label}

  rl_qlearn:
    desc: Trains the tutorial's Q-learner, and rates it exactly as it learns
    cmd: python -m stages.rl_qlearn
    params: [seed, qlearn]
    deps: [data/fingerprints/rl_qlearn, data/positions.safetensors, "${qlearn.start_from}"]
    outs: [models/qlearn.safetensors]
    metrics:
      - metrics/qlearn.json: {cache: false}
    plots:
      - metrics/curves/qlearn.csv: {cache: false, x: episodes, y: mean, title: Q-learning's exact win rate}

  rl_dqn:
    desc: Trains a deep Q-network by self-play, and rates it exactly as it learns
    cmd: python -m stages.rl_dqn
    params: [seed, device, dqn]
    deps: [data/fingerprints/rl_dqn, data/checked.txt, data/positions.safetensors]
    outs: [models/dqn.safetensors]
    metrics:
      - metrics/dqn.json: {cache: false}
    plots:
      - metrics/curves/dqn.csv: {cache: false, x: episodes, y: mean, title: Deep Q-learning's exact win rate}

  rl_td_sweep:
    desc: Rebuilds the TD page's table of wins for three learning rates
    cmd: python -m stages.rl_td_sweep
    params: [seed, td]
    deps: [data/fingerprints/rl_td_sweep, assets/published/td_sweep.csv]
    outs: [data/td_sweep_spread.csv]
    metrics:
      - metrics/td_sweep.json: {cache: false}
    plots:
      - metrics/td_sweep.csv: {cache: false, template: scatter, x_label: row, title: Wins in the sweep's last block}

  rl_td:
    desc: Trains the agent td by temporal differences
    cmd: python -m stages.rl_td
    params: [seed, td_agent, td.settings.sound]
    deps: [data/fingerprints/rl_td, data/positions.safetensors]
    outs: [models/td.safetensors, models/td_after]

  rl_selfplay:
    desc: Trains the agents selfplay and unbeatable, and counts the games that they need
    cmd: python -m stages.rl_selfplay
    params: [seed, selfplay]
    deps: [data/fingerprints/rl_selfplay, data/positions.safetensors]
    outs: [models/selfplay.safetensors, models/unbeatable.safetensors, data/selfplay_runs.csv]
    metrics:
      - metrics/selfplay.json: {cache: false}

  train_player:
    desc: Trains the network of the agent vision, which plays from pictures
    cmd: python -m stages.train_player
    params: [seed, device, player, render.glyphs, render.max_positions]
    deps: [data/fingerprints/train_player, data/checked.txt, data/positions.safetensors, "${render.glyphs}"]
    outs: [models/vision.safetensors]
    metrics:
      - metrics/train_player.json: {cache: false}
    plots:
      - metrics/curves/player.csv: {cache: false, x: epoch, y: train_loss, title: The vision player}

  rate_players:
    desc: Rates every agent exactly, beside the limits of the game
    cmd: python -m stages.rate_players
    deps:
      - data/fingerprints/rate_players
      - data/positions.safetensors
      - models/qlearn.safetensors
      - models/td_after
      - models/selfplay.safetensors
      - models/unbeatable.safetensors
      - models/vision.safetensors
      - models/dqn.safetensors
      - models/generalist.safetensors
      - models/learners
    outs: [data/losing_games.csv]
    plots:
      - metrics/players.csv: {cache: false, template: bar_horizontal, x: optimal_moves, y: player, title: Optimal moves}

  report:
    desc: Writes metrics/report.md and its figures
    cmd: python -m stages.report
    params: [heatmap, label.method, td.seeds]
    deps:
      - data/fingerprints/report
      - assets/published/td_sweep.csv
      - data/drawing.safetensors
      - data/errors_by_cause.csv
      - data/errors_by_kind.csv
      - data/fresh_images.safetensors
      - data/fresh_predictions.csv
      - data/generalist_games.json
      - data/generalist_predictions.csv
      - data/images.safetensors
      - data/occlusion.json
      - data/predictions.csv
      - data/selfplay_runs.csv
      - data/td_sweep_spread.csv
      - data/unseen_scores.csv
      - metrics/accuracy.csv
      - metrics/curves
      - metrics/dqn.json
      - metrics/labels.json
      - metrics/players.csv
      - metrics/positions.json
      - metrics/qlearn.json
      - metrics/split.json
      - metrics/td_sweep.csv
      - metrics/td_sweep.json
    outs:
      - data/figures # as PDF
      - metrics/report.md: {cache: false}
    plots:
      - metrics/figures: {cache: false}
