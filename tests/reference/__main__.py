"""Writes docs/reference.md and docs/schemas/ anew (make reference)."""

from tests.reference import generated

if __name__ == "__main__":
    for path, text in generated().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
        print(f"Wrote {path}")
