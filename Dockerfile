FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /app && /app/bin/pip install --no-cache-dir /source

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 cotton
COPY --from=build /app /app
ENV PATH=/app/bin:$PATH PYTHONUNBUFFERED=1
USER cotton
WORKDIR /home/cotton
CMD ["cotton", "worker"]
