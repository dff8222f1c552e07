"""The conditions of imported events, as the text of a conditions.toml."""

from collections.abc import Sequence


def beam_spot_numbers(beam_spot: Sequence[float]) -> list[str]:
    return [f"{value:.5f}" for value in beam_spot]


def conditions_text(beam_spot: Sequence[float] | None, has_particles: bool) -> str:
    """None of the formats states its field."""
    lines = ["version = 1"]
    if beam_spot:
        lines.append(f"beam_spot_cm = [{', '.join(beam_spot_numbers(beam_spot))}]")
    if has_particles:
        lines.append('field_t = "truth"')
    return "\n".join(lines) + "\n"
