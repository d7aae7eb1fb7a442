"""Compiles a program, and runs it on one engine for each line of standard input: worker.py JOB."""

import json
import sys

import edit


def main() -> None:
    job = json.loads(sys.argv[1])
    program = edit.compile(*job["Definitions"])
    engine = edit.Engine(memory=job["Memory"])
    for _ in sys.stdin:
        with program.run(job["Inputs"], engine=engine) as result:
            result.write(job["Out"], job["To"] or "csv")
        print(flush=True)


if __name__ == "__main__":
    main()
