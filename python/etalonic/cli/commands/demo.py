from etalonic.cli.options import AsJson, Report


def demo(as_json: AsJson = False, report: Report = None) -> None:
    """Sweep two simulated microscope frames. It needs no files."""
    from etalonic.cli.output import present
    from etalonic.report.sweep import describe
    from etalonic.workflows.demo import run_demo

    present(run_demo(), describe, as_json, report)
