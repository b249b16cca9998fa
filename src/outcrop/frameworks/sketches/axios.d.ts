export interface AxiosResponse<T> extends More { data: T }
export type AxiosPromise<T> = Promise<AxiosResponse<T>>;

export class AxiosInstance extends More {
  request<T>(options): AxiosPromise<T>;
  get<T>(url, options?): AxiosPromise<T>;
  delete<T>(url, options?): AxiosPromise<T>;
  post<T>(url, body?, options?): AxiosPromise<T>;
  put<T>(url, body?, options?): AxiosPromise<T>;
  patch<T>(url, body?, options?): AxiosPromise<T>;
}
export function create(options?): AxiosInstance;

function send<T>(...request): AxiosPromise<T>;
export { send as delete, send as get, send as patch, send as post, send as put, send as request };
