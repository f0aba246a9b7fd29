FROM python:3.11-slim AS build
ARG EXTRAS=s3
COPY . /source
RUN python -m venv /opt/mugbook \
 && grep -E '^[a-z]' /source/requirements.lock | sed 's/ *\\$//' > /constraints.txt \
 && /opt/mugbook/bin/pip install --no-cache-dir --constraint /constraints.txt "/source[${EXTRAS}]"

FROM python:3.11-slim
RUN useradd --uid 10001 --no-create-home --home-dir /data mugbook \
 && install --directory --owner mugbook --mode 700 /data
COPY --from=build /opt/mugbook /opt/mugbook
ENV PATH=/opt/mugbook/bin:$PATH \
    DJANGO_SETTINGS_MODULE=config.production \
    MUGBOOK_HOME=/data \
    NUMBA_CACHE_DIR=/data/.cache/numba
USER 10001
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["mugbook"]
CMD ["serve", "web", "--bind", "0.0.0.0:8000"]
