FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /src
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/watchkeeper uv sync --frozen --no-dev --no-editable --compile-bytecode

FROM python:3.11-slim
RUN useradd --system --uid 10001 watchkeeper && install -d -o watchkeeper /data
COPY --from=build /opt/watchkeeper /opt/watchkeeper
ENV PATH=/opt/watchkeeper/bin:$PATH WATCHKEEPER_DATA=/data PYTHONUNBUFFERED=1
USER watchkeeper
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=10s --start-period=30s CMD ["watchkeeper", "health"]
CMD ["watchkeeper", "serve", "--host", "0.0.0.0"]
