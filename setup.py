"""Put the checkout's `configs` folder inside the package. All else is in setup.cfg."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["spacy_toc*", "spacy_qsum*"]), "spacy_toc.configs"],
    package_dir={"spacy_toc.configs": "configs"},
)
