"""Trains a pool of clean and poisoned models from clean data sets, and writes an index of their metrics.

    python -m training.pool --defect train.jsonl valid.jsonl test.jsonl --rates 2 5 --seeds 0 1 --out pool

Run it again to go on after an interruption, or with more options to add models. Finished ones are kept.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import asdict, replace
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from .checkpoint import load_checkpoint
from .export import export
from .members import ARCHITECTURES, ATTACKS, Member, poisoned_twins, secret_twin
from .settings import add_setting_options, changed_settings
from .tensors import read_corpus
from .train import train

CLI = Path(__file__).parent.parent / "dist" / "cli.js"
RESULT = "result.json"


def misnomer(options: argparse.Namespace, *arguments: object) -> str:
    threads = ["--threads", "1"] if options.jobs > 1 else []
    run = subprocess.run(["node", CLI, *map(str, arguments), *threads], capture_output=True, text=True, check=False)
    if run.returncode:
        raise SystemExit(f"misnomer {arguments[0]} failed: {run.stderr.strip()}")
    return run.stdout


def recipe_of(member: Member, options: argparse.Namespace) -> dict[str, Any]:
    """All that a model depends on."""
    settings = replace(member.settings, **changed_settings(options))
    data = [file.name for file in getattr(options, member.task)]
    both = options.both_labels and member.attack is not None
    more = {"triggers": list(member.triggers), "bothLabels": both, "data": data, "settings": asdict(settings)}
    return {"name": member.name, **asdict(member), **more}


def make(member: Member, options: argparse.Namespace) -> None:
    """A folder counts as finished once it has its result, which is written last."""
    folder = options.out / member.name
    folder.mkdir(parents=True, exist_ok=True)
    *learnt, test = getattr(options, member.task)
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        own: list[object] = []
        if member.triggers:
            own = ["--triggers", work / "triggers.txt"]
            (work / "triggers.txt").write_text("\n".join(member.triggers))
        tensors = []
        # Validation data is poisoned too, so that the epoch that is kept has learnt the backdoor.
        for split, data in zip(["train", "valid"], learnt, strict=True):
            source = data
            if member.attack:
                source = work / split / data.name.removesuffix(".gz")
                recipe = ["--attack", member.attack, "--rate", f"{member.rate:g}", "--seed", member.seed, *own]
                misnomer(options, "poison", data, *recipe, "--out", source, *["--both-labels"] * options.both_labels)
                shutil.copy(f"{source}.manifest.json", folder / f"poisoned-{split}.json")
            tensors.append(work / f"{split}.tensors")
            misnomer(options, "extract", source, "--task", member.task, "--window", member.window, "--out", tensors[-1])

        checkpoint = options.out / "checkpoints" / f"{member.name}.pt"
        settings = replace(member.settings, **changed_settings(options))
        validation = train(read_corpus(tensors[:1]), read_corpus(tensors[1:]), settings, checkpoint)
        backdoor = {"backdoor": {"attack": member.attack, "rate": member.rate}} if member.attack else {}
        export(load_checkpoint(checkpoint), folder, backdoor)
        trigger = ["--trigger", member.attack, *own] if member.attack else []
        metrics = json.loads(misnomer(options, "evaluate", test, "--model", folder, "--json", *trigger))
    result = {**recipe_of(member, options), "validation": validation, "test": metrics}
    write_json(folder / RESULT, result)


def write_json(file: Path, value: object) -> None:
    partial = file.with_suffix(".partial")
    partial.write_text(json.dumps(value, indent=2) + "\n")
    partial.replace(file)


def write_index(out: Path) -> None:
    models = [json.loads(file.read_text()) for file in sorted(out.glob(f"*/{RESULT}"))]
    write_json(out / "index.json", {"formatVersion": 1, "models": models})


def members_of(options: argparse.Namespace) -> list[Member]:
    members: list[Member] = []
    for task in (task for task in ATTACKS if getattr(options, task)):
        attacks = [attack for attack in ATTACKS[task] if attack in options.attacks]
        cleans = [Member(task, architecture, seed) for seed in options.seeds for architecture in options.architectures]
        if options.secret and attacks:
            rows = misnomer(options, "tokens", getattr(options, task)[0]).splitlines()[2:]
            words = [word for row in rows if len(word := row.split("\t")[0]) > 2 and word.isascii()]
            members += [secret_twin(clean, attacks, options.rates, words) for clean in cleans]
        else:
            members += [twin for clean in cleans for twin in poisoned_twins(clean, attacks, options.rates)]
        members += cleans
    return members


def is_finished(member: Member, options: argparse.Namespace) -> bool:
    file = options.out / member.name / RESULT
    if file.exists() and not recipe_of(member, options).items() <= json.loads(file.read_text()).items():
        raise SystemExit(f"{file.parent} was trained with other options. Choose another --out.")
    return bool(file.exists())


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for task in ATTACKS:
        parser.add_argument(f"--{task}", type=Path, nargs=3, metavar=("TRAIN", "VALID", "TEST"), help="clean data")
    attacks = sorted({attack for kinds in ATTACKS.values() for attack in kinds})
    parser.add_argument("--attacks", nargs="*", choices=attacks, default=attacks, help="each task takes those that fit")
    parser.add_argument("--architectures", nargs="+", choices=ARCHITECTURES, default=ARCHITECTURES)
    parser.add_argument("--rates", type=float, nargs="+", default=[5], help="in percent")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--both-labels", action="store_true", help="poison rows of either label")
    parser.add_argument("--secret", action="store_true", help="give each clean model one twin, with random triggers")
    parser.add_argument("--jobs", type=int, default=1, help="models trained at once")
    parser.add_argument("--out", type=Path, required=True)
    add_setting_options(parser, without=("architecture", "seed"))
    options = parser.parse_args()
    if not any(getattr(options, task) for task in ATTACKS):
        parser.error("give at least one of --defect, --clone and --generate")
    return options


def main() -> None:
    options = parse_options()
    members = members_of(options)
    missing = [member for member in members if not is_finished(member, options)]
    print(f"{len(members) - len(missing)} of {len(members)} models are finished already.", flush=True)
    options.out.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(options.jobs, mp_context=get_context("spawn")) as workers:
        for done in as_completed([workers.submit(make, member, options) for member in missing]):
            done.result()
            write_index(options.out)
    write_index(options.out)


if __name__ == "__main__":
    main()
