FROM python:3.11-slim
WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir --require-hashes -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home glitnir \
    && install -d -o glitnir -m 700 /var/lib/glitnir
USER glitnir
WORKDIR /var/lib/glitnir
ENV GLITNIR_HOME=/var/lib/glitnir
EXPOSE 8000
CMD ["glitnir", "serve", "--host", "0.0.0.0"]
