# The site and the worker. Build from the repository's root.
# BASE is any image whose `python3` is 3.11 or later and has the venv module.
ARG BASE=python:3.12-slim

FROM ${BASE} AS build
COPY . /source
RUN python3 -m venv /opt/judge \
    && if ls /source/deploy/wheels/*.whl >/dev/null 2>&1; then \
        export PIP_NO_INDEX=1 PIP_FIND_LINKS=/source/deploy/wheels; \
    fi \
    && /opt/judge/bin/pip install --no-cache-dir /source

FROM ${BASE}
# Debian packages, for solvers in other languages: "g++ golang-go default-jdk-headless".
ARG PACKAGES=""
RUN if [ -n "$PACKAGES" ]; then \
        apt-get update \
        && apt-get install -y --no-install-recommends $PACKAGES \
        && rm -rf /var/lib/apt/lists/*; \
    fi \
    && install -d -o 10001 -g 10001 -m 700 /data
COPY --from=build /opt/judge /opt/judge
ENV PATH=/opt/judge/bin:$PATH JUDGE_DATA=/data HOME=/tmp PYTHONUNBUFFERED=1
USER 10001:10001
EXPOSE 8000
CMD ["judge", "serve", "--host", "0.0.0.0"]
