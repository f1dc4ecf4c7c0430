FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY data data
COPY model model
COPY service service
RUN python -m venv --without-pip /opt/colicast \
    && pip --python /opt/colicast/bin/python install --no-cache-dir --constraint constraints.txt ".[s3]"

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home colicast && install -d -o colicast /store
COPY --from=build /opt/colicast /opt/colicast
ENV PATH=/opt/colicast/bin:$PATH COLICAST_STORE=/store COLICAST_HOST=0.0.0.0 COLICAST_PORT=8000
USER 10001
VOLUME /store
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['COLICAST_PORT'])); c.request('GET', '/health'); assert c.getresponse().status == 200"]
ENTRYPOINT ["colicast"]
CMD ["serve"]
