"""`quoth eval` in a terminal."""

import json
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from rich.table import Table

from core.answering.pipeline import Pipeline
from core.errors import InvalidInputError
from core.evaluation.exams import Exam, load_exam, read_documents
from core.evaluation.figures import figures
from core.evaluation.marking import Mark
from core.evaluation.report import html_report
from core.evaluation.scratch import Scratch, temporary_scratch
from core.evaluation.sitting import sit
from core.settings import Retrieval, Settings
from core.store import documents
from core.store.collections import LOCAL_USER
from ui.cli.terminal import out, progress
from worker.client import Client


def prepare_exam(
    settings: Settings, path: Path, docs: Path | None, collection: str, limit: int | None
) -> Exam:
    exam = load_exam(path, settings.max_file_mb)
    if docs is not None:
        exam = replace(exam, documents=read_documents(docs, settings.max_file_mb))
    elif not exam.documents and path.is_file():
        with closing(Client(settings)) as client, client.database.reading() as session:
            exam = replace(exam, documents=documents.originals(session, LOCAL_USER, collection))
    if not exam.documents:
        raise InvalidInputError("There are no documents to ask; name a folder of them with --docs.")
    return replace(exam, items=exam.items[:limit])


def print_evaluation(
    settings: Settings, exam: Exam, report: Path | None, compare: bool, as_json: bool
) -> None:
    if report:
        _write(report, "")  # find out now, and not after the last question
    setups = [(settings.retriever, settings.rerank)]
    if compare:
        setups += [(retriever, rerank) for rerank in (True, False) for retriever in Retrieval]
    with temporary_scratch(settings) as scratch:
        runs = {
            retriever + " + judge" * rerank: _run(exam, scratch, retriever, rerank)
            for retriever, rerank in dict.fromkeys(setups)
        }
    if report:
        _write(report, html_report(exam.name, runs))

    summed = {name: figures(marks) for name, marks in runs.items()}
    if as_json:
        print(json.dumps(summed if compare else next(iter(summed.values()))))
        return
    table = Table("", *summed, box=None, pad_edge=False)
    for figure in dict.fromkeys(figure for its in summed.values() for figure in its):
        table.add_row(figure, *(str(its.get(figure, "")) for its in summed.values()))
    out.print(table, soft_wrap=False)


def _run(exam: Exam, scratch: Scratch, retriever: Retrieval, rerank: bool) -> list[Mark]:
    settings = scratch.settings.model_copy(update={"retriever": retriever, "rerank": rerank})
    pipeline = Pipeline(settings, scratch.database)
    scripts = progress(sit(exam, scratch, pipeline.investigator), "Asking", len(exam.items))
    return [script.marked(pipeline.rater, settings.threshold) for script in scripts]


def _write(report: Path, page: str) -> None:
    try:
        with report.open("w" if page else "a", encoding="utf-8") as file:
            file.write(page)
    except OSError as error:
        raise InvalidInputError(
            f"{report} can't be written ({error.strerror}); choose another --report."
        ) from error
