# Each stage lists the modules that it imports, so that an edit reruns what it can affect and no more.
# tests/pipeline/test_declarations.py names any that is missing or left over.
stages:
  enumerate:
    cmd: python -m stages.enumerate
    params: [board]
    deps:
      - stages/__init__.py
      - stages/enumerate.py
      - stages/files.py
      - stages/params.py
      - src/tictac/core/errors.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/game/board.py
      - src/tictac/game/positions.py
    outs: [data/positions.safetensors]
    metrics:
      - metrics/positions.json: {cache: false}

  label:
    cmd: python -m stages.label
    params: [label, positions]
    deps:
      - data/positions.safetensors
      - stages/__init__.py
      - stages/files.py
      - stages/label.py
      - stages/params.py
      - src/tictac/core/errors.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/dataset/heuristic.py
      - src/tictac/dataset/labels.py
      - src/tictac/game/board.py
      - src/tictac/game/positions.py
      - src/tictac/game/solver.py
    outs: [data/labels.csv, data/labels.safetensors]
    metrics:
      - metrics/labels.json: {cache: false}

  render:
    cmd: python -m stages.render
    params: [seed, heatmap, render]
    deps:
      - data/labels.safetensors
      - ${render.glyphs}
      - stages/__init__.py
      - stages/files.py
      - stages/params.py
      - stages/render.py
      - src/tictac/core/errors.py
      - src/tictac/core/pictures.py
      - src/tictac/core/seeds.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/dataset/glyphs.py
      - src/tictac/dataset/heuristic.py
      - src/tictac/dataset/images.py
      - src/tictac/dataset/labels.py
      - src/tictac/dataset/render.py
      - src/tictac/dataset/sampling.py
      - src/tictac/game/board.py
      - src/tictac/game/examples.py
      - src/tictac/game/layout.py
      - src/tictac/game/positions.py
      - src/tictac/game/solver.py
    outs: [data/images.safetensors, data/fresh_images.safetensors, data/drawing.safetensors]

  split:
    cmd: python -m stages.split
    params: [seed, split]
    deps:
      - data/images.safetensors
      - data/drawing.safetensors
      - stages/__init__.py
      - stages/files.py
      - stages/params.py
      - stages/split.py
      - src/tictac/core/errors.py
      - src/tictac/core/seeds.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/dataset/splits.py
      - src/tictac/game/board.py
      - src/tictac/game/examples.py
      - src/tictac/game/symmetry.py
    outs: [data/split.csv]
    metrics:
      - metrics/split.json: {cache: false}

  train_cnn:
    cmd: python -m stages.train_cnn
    params: [seed, device, score_test, cnn]
    deps:
      - data/images.safetensors
      - data/split.csv
      - stages/__init__.py
      - stages/files.py
      - stages/params.py
      - stages/resuming.py
      - stages/train_cnn.py
      - stages/train_on_split.py
      - stages/training.py
      - src/tictac/core/errors.py
      - src/tictac/core/seeds.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/game/board.py
      - src/tictac/game/examples.py
      - src/tictac/game/layout.py
      - src/tictac/game/symmetry.py
      - src/tictac/vision/batches.py
      - src/tictac/vision/checkpoint.py
      - src/tictac/vision/device.py
      - src/tictac/vision/model.py
      - src/tictac/vision/networks/cnn.py
      - src/tictac/vision/networks/transformer.py
      - src/tictac/vision/predict.py
      - src/tictac/vision/pretrained.py
      - src/tictac/vision/recipe.py
      - src/tictac/vision/trainer.py
    outs: [models/cnn.safetensors]
    metrics:
      - metrics/train_cnn.json: {cache: false}
    plots:
      - metrics/curves/cnn.csv: {cache: false, x: epoch, y: validation_loss, title: CNN}

  train_resnet:
    cmd: python -m stages.train_resnet
    params: [seed, device, score_test, resnet]
    deps:
      - data/images.safetensors
      - data/split.csv
      - stages/__init__.py
      - stages/files.py
      - stages/params.py
      - stages/resuming.py
      - stages/train_on_split.py
      - stages/train_resnet.py
      - stages/training.py
      - src/tictac/core/errors.py
      - src/tictac/core/seeds.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/game/board.py
      - src/tictac/game/examples.py
      - src/tictac/game/layout.py
      - src/tictac/game/symmetry.py
      - src/tictac/vision/batches.py
      - src/tictac/vision/checkpoint.py
      - src/tictac/vision/device.py
      - src/tictac/vision/model.py
      - src/tictac/vision/networks/resnet.py
      - src/tictac/vision/networks/small_maps.py
      - src/tictac/vision/networks/transformer.py
      - src/tictac/vision/predict.py
      - src/tictac/vision/pretrained.py
      - src/tictac/vision/recipe.py
      - src/tictac/vision/trainer.py
    outs: [models/resnet.safetensors]
    metrics:
      - metrics/train_resnet.json: {cache: false}
    plots:
      - metrics/curves/resnet.csv: {cache: false, x: epoch, y: validation_loss, title: ResNet50}

  train_effnet:
    cmd: python -m stages.train_effnet
    params: [seed, device, score_test, effnet]
    deps:
      - data/images.safetensors
      - data/split.csv
      - stages/__init__.py
      - stages/files.py
      - stages/params.py
      - stages/resuming.py
      - stages/train_effnet.py
      - stages/train_on_split.py
      - stages/training.py
      - src/tictac/core/errors.py
      - src/tictac/core/seeds.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/game/board.py
      - src/tictac/game/examples.py
      - src/tictac/game/layout.py
      - src/tictac/game/symmetry.py
      - src/tictac/vision/batches.py
      - src/tictac/vision/checkpoint.py
      - src/tictac/vision/device.py
      - src/tictac/vision/model.py
      - src/tictac/vision/networks/effnet.py
      - src/tictac/vision/networks/small_maps.py
      - src/tictac/vision/networks/transformer.py
      - src/tictac/vision/predict.py
      - src/tictac/vision/pretrained.py
      - src/tictac/vision/recipe.py
      - src/tictac/vision/trainer.py
    outs: [models/effnet.safetensors]
    metrics:
      - metrics/train_effnet.json: {cache: false}
    plots:
      - metrics/curves/effnet.csv: {cache: false, x: epoch, y: validation_loss, title: EfficientNetV2}

  train_thinker:
    cmd: python -m stages.train_thinker
    params: [seed, device, score_test, thinker]
    deps:
      - data/images.safetensors
      - data/split.csv
      - stages/__init__.py
      - stages/files.py
      - stages/params.py
      - stages/resuming.py
      - stages/train_on_split.py
      - stages/train_thinker.py
      - stages/training.py
      - src/tictac/core/errors.py
      - src/tictac/core/seeds.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/game/board.py
      - src/tictac/game/examples.py
      - src/tictac/game/layout.py
      - src/tictac/game/symmetry.py
      - src/tictac/vision/batches.py
      - src/tictac/vision/checkpoint.py
      - src/tictac/vision/device.py
      - src/tictac/vision/model.py
      - src/tictac/vision/networks/reader.py
      - src/tictac/vision/networks/thinker.py
      - src/tictac/vision/predict.py
      - src/tictac/vision/pretrained.py
      - src/tictac/vision/recipe.py
      - src/tictac/vision/trainer.py
    outs: [models/thinker.safetensors]
    metrics:
      - metrics/train_thinker.json: {cache: false}
    plots:
      - metrics/curves/thinker.csv: {cache: false, x: epoch, y: validation_loss, title: Thinker}

  evaluate:
    cmd: python -m stages.evaluate
    params: [device, label, cnn, resnet, effnet, thinker]
    deps:
      - assets/published/vision.json
      - data/images.safetensors
      - data/fresh_images.safetensors
      - data/split.csv
      - models/cnn.safetensors
      - models/resnet.safetensors
      - models/effnet.safetensors
      - models/thinker.safetensors
      - stages/__init__.py
      - stages/evaluate.py
      - stages/files.py
      - stages/params.py
      - src/tictac/core/errors.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/dataset/heuristic.py
      - src/tictac/dataset/labels.py
      - src/tictac/game/board.py
      - src/tictac/game/examples.py
      - src/tictac/game/layout.py
      - src/tictac/game/positions.py
      - src/tictac/game/solver.py
      - src/tictac/game/symmetry.py
      - src/tictac/game/tactics.py
      - src/tictac/report/accuracy.py
      - src/tictac/report/mistakes.py
      - src/tictac/report/statistics.py
      - src/tictac/vision/device.py
      - src/tictac/vision/model.py
      - src/tictac/vision/networks/catalog.py
      - src/tictac/vision/networks/cnn.py
      - src/tictac/vision/networks/effnet.py
      - src/tictac/vision/networks/reader.py
      - src/tictac/vision/networks/resnet.py
      - src/tictac/vision/networks/small_maps.py
      - src/tictac/vision/networks/thinker.py
      - src/tictac/vision/networks/transformer.py
      - src/tictac/vision/predict.py
      - src/tictac/vision/recipe.py
    outs: [data/predictions.csv, data/fresh_predictions.csv, data/errors_by_kind.csv, data/errors_by_cause.csv]
    metrics:
      - metrics/accuracy.json: {cache: false}
    plots:
      - metrics/accuracy.csv: {cache: false, template: bar_horizontal, x: accuracy, y: model, title: Test accuracy}
      - metrics/confusion/cnn.csv: {cache: false, template: confusion, x: predicted, y: label, title: cnn}
      - metrics/confusion/resnet.csv: {cache: false, template: confusion, x: predicted, y: label, title: resnet}
      - metrics/confusion/effnet.csv: {cache: false, template: confusion, x: predicted, y: label, title: effnet}
      - metrics/confusion/thinker.csv: {cache: false, template: confusion, x: predicted, y: label, title: thinker}

  evaluate_unseen:
    cmd: python -m stages.evaluate_unseen
    params: [seed, device, unseen]
    deps:
      - data/labels.safetensors
      - data/images.safetensors
      - data/fresh_images.safetensors
      - stages/__init__.py
      - stages/evaluate_unseen.py
      - stages/files.py
      - stages/params.py
      - stages/resuming.py
      - src/tictac/core/errors.py
      - src/tictac/core/seeds.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/dataset/heuristic.py
      - src/tictac/dataset/labels.py
      - src/tictac/dataset/splits.py
      - src/tictac/game/board.py
      - src/tictac/game/examples.py
      - src/tictac/game/layout.py
      - src/tictac/game/positions.py
      - src/tictac/game/solver.py
      - src/tictac/game/symmetry.py
      - src/tictac/report/statistics.py
      - src/tictac/report/unseen.py
      - src/tictac/vision/batches.py
      - src/tictac/vision/checkpoint.py
      - src/tictac/vision/device.py
      - src/tictac/vision/model.py
      - src/tictac/vision/networks/plain.py
      - src/tictac/vision/networks/reader.py
      - src/tictac/vision/networks/thinker.py
      - src/tictac/vision/predict.py
      - src/tictac/vision/recipe.py
      - src/tictac/vision/trainer.py
    outs: [data/unseen_predictions.csv, data/unseen_scores.csv]
    metrics:
      - metrics/unseen.json: {cache: false}

  rl_qlearn:
    cmd: python -m stages.rl_qlearn
    params: [seed, qlearn]
    deps:
      - data/positions.safetensors
      - ${qlearn.start_from}
      - stages/__init__.py
      - stages/files.py
      - stages/params.py
      - stages/rl_qlearn.py
      - src/tictac/agents/player.py
      - src/tictac/agents/qlearn.py
      - src/tictac/agents/rating.py
      - src/tictac/agents/study_files.py
      - src/tictac/agents/tables.py
      - src/tictac/core/errors.py
      - src/tictac/core/seeds.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/core/text_files.py
      - src/tictac/game/board.py
      - src/tictac/game/positions.py
      - src/tictac/game/solver.py
    outs: [models/qlearn.safetensors]
    metrics:
      - metrics/qlearn.json: {cache: false}
    plots:
      - metrics/curves/qlearn.csv: {cache: false, x: episodes, y: mean, title: Q-learning's exact win rate}

  rl_td_sweep:
    cmd: python -m stages.rl_td_sweep
    params: [seed, td]
    deps:
      - assets/published/td_sweep.csv
      - stages/__init__.py
      - stages/files.py
      - stages/params.py
      - stages/rl_td_sweep.py
      - src/tictac/agents/player.py
      - src/tictac/agents/tables.py
      - src/tictac/agents/td.py
      - src/tictac/agents/td_sweep.py
      - src/tictac/agents/views.py
      - src/tictac/core/errors.py
      - src/tictac/core/seeds.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/game/board.py
      - src/tictac/game/positions.py
      - src/tictac/game/solver.py
    outs: [data/td_wins.safetensors, data/td_sweep_spread.csv]
    metrics:
      - metrics/td_sweep.json: {cache: false}
    plots:
      - metrics/td_sweep.csv: {cache: false, template: scatter, x_label: row, title: Wins in the sweep's last block}

  rl_td:
    cmd: python -m stages.rl_td
    params: [seed, td_agent, td.settings.sound]
    deps:
      - data/positions.safetensors
      - stages/__init__.py
      - stages/files.py
      - stages/params.py
      - stages/rl_td.py
      - src/tictac/agents/player.py
      - src/tictac/agents/tables.py
      - src/tictac/agents/td.py
      - src/tictac/agents/views.py
      - src/tictac/core/errors.py
      - src/tictac/core/seeds.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/game/board.py
      - src/tictac/game/positions.py
      - src/tictac/game/solver.py
    outs: [models/td.safetensors, models/td_after]

  rl_selfplay:
    cmd: python -m stages.rl_selfplay
    params: [seed, selfplay]
    deps:
      - data/positions.safetensors
      - stages/__init__.py
      - stages/files.py
      - stages/params.py
      - stages/rl_selfplay.py
      - src/tictac/agents/limits.py
      - src/tictac/agents/player.py
      - src/tictac/agents/rating.py
      - src/tictac/agents/selfplay.py
      - src/tictac/agents/tables.py
      - src/tictac/core/errors.py
      - src/tictac/core/seeds.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/game/board.py
      - src/tictac/game/positions.py
      - src/tictac/game/solver.py
      - src/tictac/game/symmetry.py
    outs: [models/selfplay.safetensors, models/unbeatable.safetensors, data/selfplay_runs.csv]
    metrics:
      - metrics/selfplay.json: {cache: false}

  train_player:
    cmd: python -m stages.train_player
    params: [seed, device, player, render.glyphs, render.max_positions]
    deps:
      - data/positions.safetensors
      - ${render.glyphs}
      - stages/__init__.py
      - stages/files.py
      - stages/params.py
      - stages/resuming.py
      - stages/train_player.py
      - stages/training.py
      - src/tictac/core/errors.py
      - src/tictac/core/pictures.py
      - src/tictac/core/seeds.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/dataset/glyphs.py
      - src/tictac/dataset/render.py
      - src/tictac/dataset/sampling.py
      - src/tictac/game/board.py
      - src/tictac/game/examples.py
      - src/tictac/game/layout.py
      - src/tictac/game/positions.py
      - src/tictac/game/solver.py
      - src/tictac/game/symmetry.py
      - src/tictac/vision/batches.py
      - src/tictac/vision/checkpoint.py
      - src/tictac/vision/device.py
      - src/tictac/vision/model.py
      - src/tictac/vision/networks/reader.py
      - src/tictac/vision/networks/thinker.py
      - src/tictac/vision/pretrained.py
      - src/tictac/vision/recipe.py
      - src/tictac/vision/trainer.py
    outs: [models/vision.safetensors]
    metrics:
      - metrics/train_player.json: {cache: false}
    plots:
      - metrics/curves/player.csv: {cache: false, x: epoch, y: train_loss, title: The vision player}

  rate_players:
    cmd: python -m stages.rate_players
    deps:
      - data/positions.safetensors
      - models/qlearn.safetensors
      - models/td_after
      - models/selfplay.safetensors
      - models/unbeatable.safetensors
      - models/vision.safetensors
      - stages/__init__.py
      - stages/files.py
      - stages/rate_players.py
      - src/tictac/agents/limits.py
      - src/tictac/agents/player.py
      - src/tictac/agents/rating.py
      - src/tictac/agents/tables.py
      - src/tictac/core/errors.py
      - src/tictac/core/pictures.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/dataset/glyphs.py
      - src/tictac/dataset/render.py
      - src/tictac/game/board.py
      - src/tictac/game/layout.py
      - src/tictac/game/positions.py
      - src/tictac/game/solver.py
      - src/tictac/players/vision.py
      - src/tictac/vision/device.py
      - src/tictac/vision/model.py
      - src/tictac/vision/networks/reader.py
      - src/tictac/vision/networks/thinker.py
      - src/tictac/vision/predict.py
      - src/tictac/vision/recipe.py
    outs: [data/losing_games.csv]
    plots:
      - metrics/players.csv: {cache: false, template: bar_horizontal, x: optimal_moves, y: player, title: Optimal moves}

  report:
    cmd: python -m stages.report
    params: [heatmap, label.method, td.seeds]
    deps:
      - assets/published/td_sweep.csv
      - data/drawing.safetensors
      - data/errors_by_cause.csv
      - data/errors_by_kind.csv
      - data/fresh_images.safetensors
      - data/fresh_predictions.csv
      - data/images.safetensors
      - data/predictions.csv
      - data/selfplay_runs.csv
      - data/td_sweep_spread.csv
      - data/unseen_scores.csv
      - metrics/accuracy.csv
      - metrics/curves/cnn.csv
      - metrics/curves/effnet.csv
      - metrics/curves/qlearn.csv
      - metrics/curves/resnet.csv
      - metrics/curves/thinker.csv
      - metrics/labels.json
      - metrics/players.csv
      - metrics/positions.json
      - metrics/qlearn.json
      - metrics/split.json
      - metrics/td_sweep.csv
      - metrics/td_sweep.json
      - stages/__init__.py
      - stages/files.py
      - stages/params.py
      - stages/report.py
      - src/tictac/core/errors.py
      - src/tictac/core/pictures.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/dataset/glyphs.py
      - src/tictac/dataset/render.py
      - src/tictac/game/board.py
      - src/tictac/game/examples.py
      - src/tictac/game/layout.py
      - src/tictac/report/agent_sections.py
      - src/tictac/report/figures.py
      - src/tictac/report/markdown.py
      - src/tictac/report/vision_sections.py
    outs:
      - data/figures # as PDF
      - metrics/report.md: {cache: false}
    plots:
      - metrics/figures: {cache: false}
