- id: spacy-toc-insert
  name: Update Markdown tables of contents
  description: Writes each file's contents between <!-- toc --> and <!-- tocstop -->.
  entry: spacy-toc insert --skip-unmarked
  language: python
  types: [markdown]
