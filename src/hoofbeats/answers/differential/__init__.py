"""Read the diagnoses out of a model's reply, whatever its layout.

Every layout is first rewritten as plain lines (`lines`, with `json_text` and `tables`). The lines hold
lists (`lists`), which their headings tell apart (`topics`), and sentences that state a diagnosis
(`prose`, `cues`); `reading` decides between them. Each entry is then cut down to one name (`names`,
`hedges`).
"""

from hoofbeats.answers.differential.hedges import first_disease
from hoofbeats.answers.differential.reading import read_diagnosis, read_differential

__all__ = ["first_disease", "read_diagnosis", "read_differential"]
