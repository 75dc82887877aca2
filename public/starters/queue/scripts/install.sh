#!/bin/sh
set -eu
apt-get install --yes python3-celery
