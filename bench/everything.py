"""Runs every benchmark in turn. It takes over half an hour, and needs the machine to itself."""

import subprocess
import sys

from common import HERE

SCRIPTS = [
    "hosted_speed.py --inspect-python ../.venv-inspect/bin/python",
    "scale.py",
    "npcbench_speed.py",
    "local_speed.py likelihood",
    "local_speed.py open --cases 16",
    "bertscore_speed.py",
    "reader_speed.py",
    "grader_speed.py",
    "grader_agreement.py",
    "audit_speed.py",
    "build_speed.py",
    "report_speed.py",
    "review_speed.py",
    "interval_coverage.py",
    "correction_coverage.py",
]


def main() -> None:
    failed = []
    for script in SCRIPTS:
        print(f"\n== {script}", flush=True)
        failed += [script] * bool(subprocess.run([sys.executable, *script.split()], cwd=HERE, check=False).returncode)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
