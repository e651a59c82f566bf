# The site's settings, for Zensical. pages.py copies them to build/manual, beside the pages.
site_name: tenfold

theme:
  font: false
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}
  features: [navigation.tabs, navigation.footer, content.code.copy, toc.follow]
extra_css: [site.css]

markdown_extensions:
  - tables
  - pymdownx.highlight: {pygments_lang_class: true}
  - pymdownx.superfences
  - toc: {permalink: true}

nav:
  - Start:
      - tenfold: index.md
      - tutorial.md
      - Beside other libraries: sheet.md
      - install.md
  - Guide:
      - reference.md
      - semantics.md
      - lifetimes.md
      - fusion.md
      - float16.md
      - products.md
      - linalg.md
      - signals.md
      - files.md
      - interop.md
      - cuda.md
      - mpi.md
      - debugging.md
      - shipping.md
      - performance.md
      - accuracy.md
      - CHANGELOG.md
  - Reference:
      - api/README.md
      - api/types.md
      - api/creating.md
      - api/evaluating.md
      - api/elementwise.md
      - api/reductions.md
      - api/scans.md
      - api/shapes.md
      - api/selecting.md
      - api/eager.md
      - api/random.md
      - api/products.md
      - api/linalg.md
      - api/fft.md
      - api/signal.md
      - api/files.md
      - api/interop.md
      - api/cuda.md
      - api/mpi.md
  - Working on tenfold:
      - design.md
      - extending.md
      - testing.md
      - testing-backends.md
      - support.md
