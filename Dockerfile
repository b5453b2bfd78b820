# The full image has the compiler that SQLite needs where no prebuilt binary fits.
FROM node:22-bookworm AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build \
  && npm prune --omit=dev --ignore-scripts \
  && npm rebuild better-sqlite3 couchbase

FROM node:22-bookworm-slim
ENV NODE_ENV=production
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules ./node_modules
COPY --from=build /app/dist ./dist
RUN ln -s /app/dist/cli/main.js /usr/local/bin/reprice && install -d -o node -g node /data
ENV REPRICE_DATA=/data
USER node
EXPOSE 8080
ENTRYPOINT ["reprice"]
CMD ["--help"]
