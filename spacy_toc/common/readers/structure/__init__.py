"""What all formats share: blocks, headings, tables, speakers and raised text."""
