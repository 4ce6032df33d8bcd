from pathlib import Path

from core.settings import Settings

COMMANDS = (Path(__file__).parents[1] / "docs" / "commands.md").read_text(encoding="utf-8")


def test_every_setting_is_documented_as_the_code_describes_it():
    rows = {
        line.split("`")[1]: line for line in COMMANDS.splitlines() if line.startswith("| `QUOTH_")
    }
    assert len(rows) == len(Settings.model_fields)
    for name, field in Settings.model_fields.items():
        assert field.description in rows[f"QUOTH_{name.upper()}"]
