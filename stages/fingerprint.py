"""Write down what each stage runs, so that a stage can depend on that alone."""

from pathlib import Path

from stages.code_hash import FOLDER, ROOT, fingerprint, stage_scripts


def main() -> None:
    scripts = {Path(name): script for name, script in stage_scripts().items()}
    scripts |= {path.relative_to(ROOT): path for path in (ROOT / "own").rglob("[!.]*.py")}
    for name, script in scripts.items():
        (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / name).write_text(fingerprint(script), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
