# The trained files inside the package. `make ship` runs this; the root pipeline never does.
stages:
  ship_agents:
    wdir: ..
    cmd: python -m stages.ship_agents
    deps:
      - models/qlearn.safetensors
      - models/td.safetensors
      - models/selfplay.safetensors
      - models/unbeatable.safetensors
      - models/vision.safetensors
      - stages/__init__.py
      - stages/ship_agents.py
      - src/tictac/core/errors.py
      - src/tictac/core/tensor_file.py
    outs:
      - src/tictac/shipped/qlearn.safetensors: {cache: false}
      - src/tictac/shipped/td.safetensors: {cache: false}
      - src/tictac/shipped/selfplay.safetensors: {cache: false}
      - src/tictac/shipped/unbeatable.safetensors: {cache: false}
      - src/tictac/shipped/vision.safetensors: {cache: false}

  train_finder:
    wdir: ..
    cmd: python -m stages.train_finder
    params:
      - release/params.yaml: [seed, device, finder]
    deps:
      - stages/__init__.py
      - stages/params.py
      - stages/resuming.py
      - stages/train_finder.py
      - stages/train_photo.py
      - src/tictac/core/errors.py
      - src/tictac/core/seeds.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/photo/finder.py
      - src/tictac/photo/finder_lessons.py
      - src/tictac/photo/geometry.py
      - src/tictac/photo/layers.py
      - src/tictac/photo/scenes/camera.py
      - src/tictac/photo/scenes/canvas.py
      - src/tictac/photo/scenes/decoys.py
      - src/tictac/photo/scenes/dice.py
      - src/tictac/photo/scenes/grids.py
      - src/tictac/photo/scenes/scene.py
      - src/tictac/photo/scenes/strokes.py
      - src/tictac/photo/scenes/surroundings.py
      - src/tictac/photo/training.py
      - src/tictac/vision/checkpoint.py
      - src/tictac/vision/device.py
    outs:
      - src/tictac/shipped/finder.safetensors: {cache: false}
    metrics:
      - release/finder.json: {cache: false}

  train_cell_reader:
    wdir: ..
    cmd: python -m stages.train_cell_reader
    params:
      - release/params.yaml: [seed, device, cell_reader]
    deps:
      - stages/__init__.py
      - stages/params.py
      - stages/resuming.py
      - stages/train_cell_reader.py
      - stages/train_photo.py
      - src/tictac/core/errors.py
      - src/tictac/core/seeds.py
      - src/tictac/core/settings.py
      - src/tictac/core/tensor_file.py
      - src/tictac/photo/cell_lessons.py
      - src/tictac/photo/cell_reader.py
      - src/tictac/photo/geometry.py
      - src/tictac/photo/layers.py
      - src/tictac/photo/scenes/camera.py
      - src/tictac/photo/scenes/canvas.py
      - src/tictac/photo/scenes/decoys.py
      - src/tictac/photo/scenes/dice.py
      - src/tictac/photo/scenes/grids.py
      - src/tictac/photo/scenes/scene.py
      - src/tictac/photo/scenes/strokes.py
      - src/tictac/photo/scenes/surroundings.py
      - src/tictac/photo/training.py
      - src/tictac/vision/checkpoint.py
      - src/tictac/vision/device.py
    outs:
      - src/tictac/shipped/cell_reader.safetensors: {cache: false}
    metrics:
      - release/cell_reader.json: {cache: false}
