# Sourced by regenerate.sh: installs the current release of every engine into $ENGINES, and puts them first on PATH.
# What is already there is kept. Delete the folder to take up newer releases.

conda_forge() { # FOLDER PACKAGE...
  local prefix="$ENGINES/$1"
  shift
  [ -d "$prefix/conda-meta" ] || micromamba create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge "$@"
  PATH="$prefix/bin:$PATH"
}

conda_forge r r-base
conda_forge julia julia
conda_forge postgresql postgresql
command -v npm >/dev/null || conda_forge nodejs nodejs
conda_forge python python=3.14 pip gsl # the newest for which every library has a wheel; last, so that it comes first

python -m pip install --quiet --root-user-action=ignore --editable ".[all]" scikit-learn polars-ds pingouin pyfixest duckdb
npm install --silent --prefix "$ENGINES/node" simple-statistics jstat
export NODE_PATH="$ENGINES/node/node_modules"
