"""Invented faces, raters and witnesses. docs/studies.md describes them."""

from analytics.core.simulator.simulation import Simulation, describe, simulate, with_errors

__all__ = ["Simulation", "describe", "simulate", "with_errors"]
