# A stage depends on its code through its file in data/fingerprints: a hash of each module that it imports, without
# comments and docstrings, and the versions of its libraries. An output that git holds is declared under `metrics` or
# `plots`, since under `outs` it would keep its stage out of DVC's run cache. Only quick stages have such outputs.
vars:
  - own: {} # merged with params.yaml's, so that a file from before that section still runs

artifacts:
  images: {path: data/images.safetensors, type: dataset, desc: "The labelled images, for tictac.api.load_images"}
  split: {path: data/split.csv, type: dataset, desc: The part that each image is in}
  cnn: {path: models/cnn.safetensors, type: model, desc: The paper's CNN}
  resnet: {path: models/resnet.safetensors, type: model, desc: ResNet50}
  effnet: {path: models/effnet.safetensors, type: model, desc: EfficientNetV2}
  thinker: {path: models/thinker.safetensors, type: model, desc: Our small network that is given the winning lines}
  generalist: {path: models/generalist.safetensors, type: model, desc: A graph network for any line game}
  qlearn: {path: models/qlearn.safetensors, type: model, desc: The Q-learner's table}
  td: {path: models/td.safetensors, type: model, desc: The TD learner's table}
  dqn: {path: models/dqn.safetensors, type: model, desc: The deep Q-network}
  alphazero: {path: models/alphazero.safetensors, type: model, desc: The network that self-play trained}

# These come last, so that a stage of your own can be added at the end. Of the stages that are ready, `make repro` starts
# the one listed first. So the long ones come early, and no core waits for one of them at the end.
stages:
  fingerprint:
    desc: Notes the code and libraries that each stage runs, and empties the results that have gone stale
    cmd: python -m stages.fingerprint
    always_changed: true # since DVC cannot see a library change, or a file that a user's network reads
    outs:
      - data/fingerprints: {cache: false, persist: true}

  enumerate:
    desc: Lists every position that play can reach
    cmd: python -m stages.enumerate
    params: [board]
    deps: [data/fingerprints/enumerate]
    outs:
      - data/positions.safetensors
    metrics:
      - metrics/positions.json: {cache: false}

  label:
    desc: Says who is winning in each position, by the paper's heuristic and by minimax
    cmd: python -m stages.label
    params: [label, positions]
    deps: [data/fingerprints/label, data/positions.safetensors]
    outs:
      - data/labels.csv
      - data/labels.safetensors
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
    outs:
      - data/split.csv
    metrics:
      - metrics/split.json: {cache: false}

  render_test:
    desc: Makes the test images as test_images asks, and new images of some training positions
    cmd: python -m stages.render_test
    params: [seed, label, positions, heatmap, render, test_images]
    deps: [data/fingerprints/render_test, data/drawing.safetensors, data/images.safetensors, data/split.csv]
    outs: [data/test_images.safetensors, data/seen_images.safetensors, data/test_pictures.csv]

  check:
    desc: Tries every other setting and your own networks. Every long stage waits for it
    cmd: python -m stages.check
    deps:
      - data/fingerprints
      - params.yaml
      - data/labels.safetensors
      - data/fresh_images.safetensors
      - data/split.csv
    outs: [data/checked.txt, models/own/recipes.json, models/learners/rated.json]

  train_own:
    foreach: ${own}
    do:
      desc: Trains one of your own networks
      cmd: python -m stages.train_own
      params: [seed, device, threads, "own.${key}"]
      deps:
        - data/fingerprints/train_own@${key}
        - data/checked.txt
        - data/images.safetensors
        - data/split.csv
      outs:
        - "models/own/${key}.safetensors"
      metrics:
        - metrics/train_${key}.json: {cache: false}
      plots:
        - metrics/curves/${key}.csv: {cache: false, x: epoch, y: validation_accuracy, title: "${key}"}

  train_cnn:
    desc: Trains the paper's CNN
    cmd: python -m stages.train_cnn
    params: [seed, device, threads, cnn]
    deps: [data/fingerprints/train_cnn, data/checked.txt, data/images.safetensors, data/split.csv]
    outs:
      - models/cnn.safetensors
    metrics:
      - metrics/train_cnn.json: {cache: false}
    plots:
      - metrics/curves/cnn.csv: {cache: false, x: epoch, y: validation_accuracy, title: The CNN's validation accuracy}

  train_resnet:
    desc: Trains ResNet50
    cmd: python -m stages.train_resnet
    params: [seed, device, threads, resnet]
    deps: [data/fingerprints/train_resnet, data/checked.txt, data/images.safetensors, data/split.csv]
    outs:
      - models/resnet.safetensors
    metrics:
      - metrics/train_resnet.json: {cache: false}
    plots:
      - metrics/curves/resnet.csv: {cache: false, x: epoch, y: validation_accuracy, title: ResNet50's validation accuracy}

  train_effnet:
    desc: Trains EfficientNetV2
    cmd: python -m stages.train_effnet
    params: [seed, device, threads, effnet]
    deps: [data/fingerprints/train_effnet, data/checked.txt, data/images.safetensors, data/split.csv]
    outs:
      - models/effnet.safetensors
    metrics:
      - metrics/train_effnet.json: {cache: false}
    plots:
      - metrics/curves/effnet.csv: {cache: false, x: epoch, y: validation_accuracy, title: EfficientNetV2's validation accuracy}

  train_thinker:
    desc: Trains the thinker, our own small network that is given the winning lines
    cmd: python -m stages.train_thinker
    params: [seed, device, threads, thinker]
    deps: [data/fingerprints/train_thinker, data/checked.txt, data/images.safetensors, data/split.csv]
    outs:
      - models/thinker.safetensors
    metrics:
      - metrics/train_thinker.json: {cache: false}
    plots:
      - metrics/curves/thinker.csv: {cache: false, x: epoch, y: validation_accuracy, title: The thinker's validation accuracy}

  evaluate_unseen:
    desc: Cross-validates a network on positions that are held out with all their mirror images
    cmd: python -m stages.evaluate_unseen
    params: [seed, device, threads, unseen]
    deps:
      - data/fingerprints/evaluate_unseen
      - data/checked.txt
      - data/labels.safetensors
      - data/images.safetensors
      - data/fresh_images.safetensors
    outs:
      - data/unseen_predictions.csv
      - data/unseen_scores.csv
    metrics:
      - metrics/unseen.json: {cache: false}

  rl_alphazero:
    desc: Trains a graph network by self-play with a tree search, and examines it as it learns
    cmd: python -m stages.rl_alphazero
    params: [seed, device, threads, alphazero]
    deps: [data/fingerprints/rl_alphazero, data/checked.txt]
    outs:
      - models/alphazero.safetensors
    metrics:
      - metrics/alphazero.json: {cache: false}
    plots:
      - metrics/curves/alphazero.csv: {cache: false, x: epoch, y: kept, title: Positions in which alphazero keeps the result}

  train_generalist:
    desc: Trains one graph network on many other line games
    cmd: python -m stages.train_generalist
    params: [seed, device, threads, generalist]
    deps: [data/fingerprints/train_generalist, data/checked.txt]
    outs:
      - models/generalist.safetensors
      - data/generalist_games.json
    metrics:
      - metrics/train_generalist.json: {cache: false}
    plots:
      - metrics/curves/generalist.csv: {cache: false, x: epoch, y: validation_accuracy, title: The generalist's validation accuracy}

  evaluate_fresh:
    desc: Shows every network fresh images of the test positions, wider shifts, and images with a cell wiped
    cmd: python -m stages.evaluate_fresh
    params: [seed, device, threads, label, heatmap, render]
    deps:
      - data/fingerprints/evaluate_fresh
      - data/drawing.safetensors
      - data/images.safetensors
      - data/fresh_images.safetensors
      - data/split.csv
      - models/cnn.safetensors
      - models/resnet.safetensors
      - models/effnet.safetensors
      - models/thinker.safetensors
      - models/own
    outs:
      - data/fresh_predictions.csv
      - data/occlusion.json
    plots:
      - metrics/accuracy_by_shift.csv:
          {cache: false, template: assets/shift_plot.json, x: shift, y: accuracy, title: Accuracy under wider shifts}

  train_player:
    desc: Trains the network of the agent vision, which plays from pictures
    cmd: python -m stages.train_player
    params: [seed, device, threads, player, render.glyphs, render.max_positions]
    deps: [data/fingerprints/train_player, data/checked.txt, data/positions.safetensors, "${render.glyphs}"]
    outs:
      - models/vision.safetensors
    metrics:
      - metrics/train_player.json: {cache: false}
    plots:
      - metrics/curves/player.csv: {cache: false, x: epoch, y: validation_accuracy, title: The player's accuracy}

  evaluate_generalist:
    desc: Tests that network on this game, which it never saw
    cmd: python -m stages.evaluate_generalist
    params: [seed, device, threads, generalist]
    deps:
      - data/fingerprints/evaluate_generalist
      - data/checked.txt
      - data/images.safetensors
      - data/fresh_images.safetensors
      - data/generalist_games.json
      - data/labels.safetensors
      - data/split.csv
      - models/generalist.safetensors
    outs:
      - data/generalist_predictions.csv
    metrics:
      - metrics/generalist.json: {cache: false}

  test:
    foreach: [cnn, resnet, effnet, thinker]
    do:
      desc: Scores one network on the test images
      cmd: python -m stages.test
      params: [device, threads]
      deps:
        - data/fingerprints/test
        - data/split.csv
        - data/seen_images.safetensors
        - data/test_images.safetensors
        - models/${item}.safetensors
      outs:
        - data/answers/${item}.csv
        - data/answers/${item}.json
      metrics:
        - metrics/test_${item}.json: {cache: false}

  test_own:
    foreach: ${own}
    do:
      desc: Scores one of your own networks on the test images
      cmd: python -m stages.test_own
      params: [device, threads]
      deps:
        - data/fingerprints/test_own
        - data/fingerprints/train_own@${key}
        - data/split.csv
        - data/seen_images.safetensors
        - data/test_images.safetensors
        - models/own/${key}.safetensors
      outs:
        - data/answers/${key}.csv
        - data/answers/${key}.json
      metrics:
        - metrics/test_${key}.json: {cache: false}

  evaluate:
    desc: Builds the accuracy table, and analyses each network's mistakes
    cmd: python -m stages.evaluate
    params: [label, test_images.folder, cnn, resnet, effnet, thinker]
    deps:
      - data/fingerprints/evaluate
      - assets/published/vision.json
      - data/answers
      - data/fresh_predictions.csv
      - data/split.csv
      - data/test_images.safetensors
      - models/own
    outs:
      - data/predictions.csv
      - data/errors_by_kind.csv
      - data/errors_by_cause.csv
      - metrics/accuracy.json: {cache: false}
      - metrics/confusion: {cache: false}

  rl_qlearn:
    desc: Trains the tutorial's Q-learner, and rates it exactly as it learns
    cmd: python -m stages.rl_qlearn
    params: [seed, qlearn]
    deps: [data/fingerprints/rl_qlearn, data/positions.safetensors]
    outs:
      - models/qlearn.safetensors
    metrics:
      - metrics/qlearn.json: {cache: false}
    plots:
      - metrics/curves/qlearn.csv: {cache: false, x: episodes, y: mean, title: Q-learning's exact win rate}

  rl_dqn:
    desc: Trains a deep Q-network by self-play, and rates it exactly as it learns
    cmd: python -m stages.rl_dqn
    params: [seed, device, threads, dqn]
    deps: [data/fingerprints/rl_dqn, data/checked.txt, data/positions.safetensors]
    outs:
      - models/dqn.safetensors
    metrics:
      - metrics/dqn.json: {cache: false}
    plots:
      - metrics/curves/dqn.csv: {cache: false, x: episodes, y: mean, title: Deep Q-learning's exact win rate}

  rl_td_sweep:
    desc: Rebuilds the TD page's table of wins for three learning rates
    cmd: python -m stages.rl_td_sweep
    params: [seed, td]
    deps: [data/fingerprints/rl_td_sweep, assets/published/td_sweep.csv]
    outs:
      - data/td_sweep_wins.safetensors
      - metrics/td_sweep.csv: {cache: false}
    metrics:
      - metrics/td_sweep.json: {cache: false}
    plots:
      - metrics/td_curves.csv:
          {cache: false, template: assets/alpha_sweep_plot.json, x: games, y: wins, title: The alpha sweep}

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
    outs:
      - models/selfplay.safetensors
      - models/unbeatable.safetensors
      - data/selfplay_runs.csv
    metrics:
      - metrics/selfplay.json: {cache: false}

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
    outs:
      - data/losing_games.csv
      - metrics/players.csv: {cache: false}

  report:
    desc: Writes metrics/report.md and its figures
    cmd: python -m stages.report
    params: [heatmap, label.method, td.seeds, test_images]
    deps:
      - data/fingerprints/report
      - assets/published/td_sweep.csv
      - data/answers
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
      - data/test_images.safetensors
      - data/test_pictures.csv
      - data/unseen_scores.csv
      - metrics/accuracy.json
      - metrics/accuracy_by_shift.csv
      - metrics/alphazero.json
      - metrics/curves
      - metrics/dqn.json
      - metrics/labels.json
      - metrics/players.csv
      - metrics/positions.json
      - metrics/qlearn.json
      - metrics/split.json
      - metrics/td_curves.csv
      - metrics/td_sweep.json
    outs:
      - data/figures # as PDF
      - metrics/report.md: {cache: false}
      - metrics/figures: {cache: false}
