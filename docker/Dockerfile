FROM python:3.11-slim AS build
ARG EXTRAS=s3
COPY . /source
RUN python -m venv /opt/mugbook \
 && grep -E '^[a-z]' /source/requirements.lock | sed 's/ *\\$//' > /constraints.txt \
 && /opt/mugbook/bin/pip install --no-cache-dir --constraint /constraints.txt "/source[${EXTRAS}]"

FROM python:3.11-slim
# Packs print names in every script, and refuse to if its font is missing.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends fontconfig-config fonts-noto-cjk fonts-noto-core \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --no-create-home --home-dir /data mugbook \
 && install --directory --owner mugbook --mode 700 /data /feed
COPY --from=build /opt/mugbook /opt/mugbook
ENV PATH=/opt/mugbook/bin:$PATH \
    DJANGO_SETTINGS_MODULE=config.production \
    MUGBOOK_HOME=/data \
    NUMBA_CACHE_DIR=/data/.cache/numba
USER 10001
VOLUME /data
# On the volume, so that what a command writes outlives its container.
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["mugbook"]
CMD ["serve", "web", "--bind", "0.0.0.0:8000"]
