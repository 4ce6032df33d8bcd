FROM python:3.11-slim AS build
RUN apt-get update && apt-get install --yes --no-install-recommends make
WORKDIR /src
COPY Makefile constraints.txt ./
RUN make VENV=/opt/quoth /opt/quoth/.torch
COPY . .
RUN /opt/quoth/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN apt-get update && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-kor \
    && rm -r /var/lib/apt/lists
RUN useradd --create-home quoth && install -d -o quoth -m 700 /data /models
COPY --from=build /opt/quoth /opt/quoth
USER quoth
ENV PATH=/opt/quoth/bin:$PATH QUOTH_HOME=/data QUOTH_MODEL_CACHE=/models/converted HF_HOME=/models/hub
EXPOSE 7860
CMD ["quoth", "serve", "--host", "0.0.0.0"]
