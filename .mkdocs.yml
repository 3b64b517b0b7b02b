site_name: imsets
site_description: Exact, certified imset algebra on mixed graphs
theme:
  name: material
  font: false
markdown_extensions:
  - tables
  - pymdownx.superfences
  - toc:
      permalink: true
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_signature_annotations: true
            separate_signature: true
            members_order: source
            extensions: [.ci/fence_examples.py]
            heading_level: 3
            inherited_members: true
            # The second pattern is the integer interface, which is for the package's own use.
            filters: ["!^_", "!^(ground|mask|ordered_items|parametrizing_masks|first_terms|(.*_)?(bits|marked_edges))$"]
nav:
  - index.md
  - Tasks:
      - analyze.md
      - conjectures.md
      - surveys.md
      - proofs.md
      - testing.md
      - learn.md
      - tables.md
      - fit.md
  - Topics:
      - certificates.md
      - markov.md
      - implication.md
      - inequalities.md
      - distributions.md
      - classes.md
      - lean.md
      - theorems.md
  - Results:
      - census.md
      - open-problem.md
      - simulation.md
      - benchmarks.md
  - Reference:
      - mathematics.md
      - api.md
      - formats.md
      - limits.md
      - from-r.md
      - architecture.md
      - changelog.md
