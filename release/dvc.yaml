# The trained files inside the package. `make ship` runs this; the root pipeline never does.
# The fingerprints come from ../dvc.yaml. `persist` keeps the shipped files in place if a stage stops or is refused.
stages:
  ship_agents:
    desc: Copies the trained agents and the glyphs into the package
    wdir: ..
    cmd: python -m stages.ship_agents
    # The code and settings behind the models, and not the models themselves, whose bytes depend on the processor.
    params: [seed, board, render.glyphs, render.max_positions, qlearn, td_agent, td.settings.sound, selfplay, player, dqn, generalist]
    deps:
      - data/fingerprints/ship_agents
      - data/fingerprints/rl_qlearn
      - data/fingerprints/rl_td
      - data/fingerprints/rl_selfplay
      - data/fingerprints/rl_dqn
      - data/fingerprints/train_player
      - data/fingerprints/train_generalist
      - assets/glyphs
    outs:
      - src/tictac/shipped/qlearn.safetensors: {cache: false, persist: true}
      - src/tictac/shipped/td.safetensors: {cache: false, persist: true}
      - src/tictac/shipped/selfplay.safetensors: {cache: false, persist: true}
      - src/tictac/shipped/unbeatable.safetensors: {cache: false, persist: true}
      - src/tictac/shipped/vision.safetensors: {cache: false, persist: true}
      - src/tictac/shipped/dqn.safetensors: {cache: false, persist: true}
      - src/tictac/shipped/generalist.safetensors: {cache: false, persist: true}
      - src/tictac/shipped/curves.safetensors: {cache: false, persist: true}
      - src/tictac/shipped/glyphs.safetensors: {cache: false, persist: true}

  start_alphazero:
    desc: Trains the network of the agent alphazero from random weights, on several boards
    wdir: ..
    cmd: python -m stages.start_alphazero
    params:
      - release/params.yaml: [seed, device, alphazero_start]
    deps: [data/fingerprints/start_alphazero]
    outs:
      - release/alphazero_start.safetensors: {cache: false, persist: true}

  continue_alphazero:
    desc: Trains that network further, mostly on gomoku
    wdir: ..
    cmd: python -m stages.continue_alphazero
    params:
      - release/params.yaml: [seed, device, alphazero_gomoku]
    deps: [data/fingerprints/continue_alphazero, release/alphazero_start.safetensors]
    outs:
      - release/alphazero_gomoku.safetensors: {cache: false, persist: true}

  ship_alphazero:
    desc: Finishes it, mostly on the small boards
    wdir: ..
    cmd: python -m stages.ship_alphazero
    params:
      - release/params.yaml: [seed, device, alphazero]
    deps: [data/fingerprints/ship_alphazero, release/alphazero_gomoku.safetensors]
    outs:
      - src/tictac/shipped/alphazero.safetensors: {cache: false, persist: true}

  train_finder:
    desc: Trains the network that finds a board in a photo
    wdir: ..
    cmd: python -m stages.train_finder
    params:
      - release/params.yaml: [seed, device, finder]
    deps: [data/fingerprints/train_finder]
    outs:
      - src/tictac/shipped/finder.safetensors: {cache: false, persist: true}
      - release/finder.json: {cache: false}

  train_cell_reader:
    desc: Trains the network that reads the cells of a straightened board
    wdir: ..
    cmd: python -m stages.train_cell_reader
    params:
      - release/params.yaml: [seed, device, cell_reader]
    deps: [data/fingerprints/train_cell_reader]
    outs:
      - src/tictac/shipped/cell_reader.safetensors: {cache: false, persist: true}
      - release/cell_reader.json: {cache: false}

  calibrate_reader:
    desc: Fits the photo reader's confidence on held-out scenes
    wdir: ..
    cmd: python -m stages.calibrate_reader
    params:
      - release/params.yaml: [seed, cell_reader.validation_steps, cell_reader.scenes]
    deps:
      - data/fingerprints/calibrate_reader
      - src/tictac/shipped/finder.safetensors
      - src/tictac/shipped/cell_reader.safetensors
    outs:
      - src/tictac/shipped/calibration.safetensors: {cache: false, persist: true}
      - release/reader.json: {cache: false}
