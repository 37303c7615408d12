"""`python -m slr_sym.codegen` renews the generated modules."""

from slr_sym.codegen.fit_modules import FOLDER, sources

for name, text in sources().items():
    (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
    print(FOLDER / name)
