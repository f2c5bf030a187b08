# shellcheck shell=bash
# What the scripts in this folder share. Source it from the root of the checkout.

venv="$PWD/.venv"
python="${PYTHON:-python3}"

# The wheels bring their own ROS, so a sourced install and its network settings must stay out.
unset PYTHONPATH LD_LIBRARY_PATH AMENT_PREFIX_PATH CMAKE_PREFIX_PATH COLCON_PREFIX_PATH \
  RMW_IMPLEMENTATION ROS_DISCOVERY_SERVER ROS_STATIC_PEERS ROS_LOCALHOST_ONLY \
  FASTRTPS_DEFAULT_PROFILES_FILE FASTDDS_DEFAULT_PROFILES_FILE _ROS_WHEELS_BOOTSTRAP_COMPLETE
export ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST
export ROS_DOMAIN_ID=$((30 + RANDOM % 70))

is_root() { [ "$(id -u)" = 0 ]; }

# Install the Debian packages that the build needs, and those named, where they are missing.
install_debian_packages() {
  local missing=() package
  for package in cmake g++ make; do
    command -v "$package" >/dev/null || missing+=("$package")
  done
  if is_root && ! command -v ip >/dev/null; then missing+=(iproute2); fi
  "$python" -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
  [ -f "$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h" ] ||
    missing+=(python3-dev)
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if ! is_root; then
    echo "Run this, then try again:" >&2
    echo "  sudo apt-get install --no-install-recommends ${missing[*]}" >&2
    exit 1
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_python_packages() {
  local stamp="$venv/installed.sha256" wanted
  wanted=$(cat scripts/requirements*.txt pyproject.toml | sha256sum)
  [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
  echo "Installing Python packages into .venv"
  [ -x "$venv/bin/pip" ] || "$python" -m venv "$venv"
  "$venv/bin/python" -m pip install -r scripts/requirements.txt
  # compat puts the checkout on sys.path, where it precedes the copy that colcon installs.
  "$venv/bin/python" -m pip install --quiet --no-deps --no-build-isolation --editable . \
    --config-settings editable_mode=compat
  echo "$wanted" >"$stamp"
}

# Build with colcon, and let the venv find the generated messages with nothing sourced.
build_package() {
  local site
  echo "Building with colcon"
  AMENT_PREFIX_PATH="$venv" CMAKE_PREFIX_PATH="$venv" \
    colcon --log-level error build --paths . --merge-install --event-handlers summary- console_start_end- \
    --cmake-args -DBUILD_TESTING=OFF "-DPython3_EXECUTABLE=$venv/bin/python" --no-warn-unused-cli \
    -Wno-dev
  site=$(python -c 'import sys; print("lib/python%d.%d/site-packages" % sys.version_info[:2])')
  echo "$PWD/install/$site" >"$venv/$site/gnl3d_ros_messages.pth"
  ln -sf "$PWD"/install/lib/libgnl3d_ros__*.so "$venv/lib/"
}

# The arguments are more Debian packages.
set_up() {
  install_debian_packages "$@"
  install_python_packages
  export PATH="$venv/bin:$PATH"
  build_package
  # This downloads the text encoder on the first run, while there is still a network.
  python -c 'from gnl3d_ros import Grounder; Grounder(device="cpu")'
}

# Run a command with loopback as its only network, where that is allowed.
on_loopback() {
  if is_root && unshare -n true 2>/dev/null; then
    unshare -n sh -c 'ip link set lo up && exec "$@"' - "$@"
  else
    "$@"
  fi
}
