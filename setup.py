"""What pyproject.toml cannot say: the grammar, kept beside the package, is installed inside it."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["pyqopt*"]), "pyqopt.grammar"],
    package_dir={"pyqopt.grammar": "grammar"},
    package_data={"pyqopt": ["py.typed"], "pyqopt.grammar": ["*.lark"]},
)
