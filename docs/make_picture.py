"""Draws the README's picture: `python docs/make_picture.py`."""

from pathlib import Path

from etalonic.report.sweep_plots import plot_surface
from etalonic.workflows.demo import run_demo

figure = plot_surface(run_demo().sweep)
figure.set_size_inches(8, 2.6)
figure.axes[0].set(
    xlim=(0.5, 60), title="Two simulated microscope frames: the ring is the best point"
)
figure.savefig(Path(__file__).with_name("pictures") / "surface.png", dpi=100)
