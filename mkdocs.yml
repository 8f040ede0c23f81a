site_name: pymoo-fuzzy
theme:
  name: readthedocs
  highlightjs: false
exclude_docs: "*.py"
validation:
  omitted_files: warn
  anchors: warn
nav:
  - index.md
  - tutorial.md
  - your-moea.md
  - Using it:
      - estimators.md
      - data-files.md
      - explanations.md
      - review.md
      - export.md
      - plots.md
      - command-line.md
      - limits.md
  - Research:
      - whole-rule-bases.md
      - extending.md
      - own-problem.md
      - interval-reasoning.md
      - studies.md
      - suite.md
      - comparing-algorithms.md
  - Evidence:
      - methods.md
      - benchmarks.md
      - experiments.md
  - Reference:
      - api.md
      - glossary.md
      - model-format.md
      - architecture.md
markdown_extensions:
  - tables
  - pymdownx.highlight:
      noclasses: true
  - pymdownx.superfences
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            show_root_heading: true
            show_source: false
            heading_level: 3
            merge_init_into_class: true
