# One image for the web server, the workers and the migration.

FROM node:22-bookworm-slim AS node

FROM python:3.11-bookworm AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
WORKDIR /source
COPY . .
RUN python -m venv /opt/voicecase \
    && /opt/voicecase/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-cjk fonts-noto-core \
    && rm -r /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home voicecase \
    && install --directory --owner voicecase --mode 700 /data
COPY --from=build /opt/voicecase /opt/voicecase
ENV PATH=/opt/voicecase/bin:$PATH VOICECASE_DATA=/data VOICECASE_LOG_LEVEL=info
USER voicecase
VOLUME /data
EXPOSE 8000
CMD ["voicecase", "serve", "--host", "0.0.0.0"]
