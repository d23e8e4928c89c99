"""Scripted solvers, by the names of their tasks."""

from . import clicking, dragging, forms, widgets
from .registry import SOLVERS

__all__ = ["SOLVERS", "clicking", "dragging", "forms", "widgets"]
